package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.tuple.Messages;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TupleChecksTest {
  private static final int ID = 512;

  @AutoClose final SpaceFixture fixture = new SpaceFixture();

  @Test
  void withoutADialectASpaceThatHasACheckTakesNoTuple() {
    var format = List.of(Map.of("name", "A", "type", "unsigned"));
    fixture.insert(SystemSpaces.SPACE, ID, 1, "s", "memtx", 0, Map.of(), format);
    fixture.insert(
        SystemSpaces.INDEX, ID, 0, "pk", "tree", Map.of(), List.of(List.of(0, "unsigned")));
    Space checks = fixture.catalog.schema().space(SystemSpaces.CK_CONSTRAINT);
    fixture.run(() ->
        fixture.spaces.writer.put(checks, Messages.tuple(ID, "k", false, "SQL", "a > 0", true)));
    fixture.catalog.load();

    assertThatThrownBy(() -> fixture.insert(ID, 1)).hasMessage("This server does not support SQL");
  }
}
