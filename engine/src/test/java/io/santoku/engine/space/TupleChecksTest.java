package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.tuple.Messages;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TupleChecksTest extends SpaceFixture {
  private static final int ID = 512;

  @Test
  void withoutADialectASpaceThatHasACheckTakesNoTuple() {
    var format = List.of(Map.of("name", "A", "type", "unsigned"));
    insert(SystemSpaces.SPACE, ID, 1, "s", "memtx", 0, Map.of(), format);
    insert(SystemSpaces.INDEX, ID, 0, "pk", "tree", Map.of(), List.of(List.of(0, "unsigned")));
    Space checks = catalog.schema().space(SystemSpaces.CK_CONSTRAINT);
    run(() -> spaces.writer.put(checks, Messages.tuple(ID, "k", false, "SQL", "a > 0", true)));
    catalog.load();

    assertThatThrownBy(() -> insert(ID, 1)).hasMessage("This server does not support SQL");
  }
}
