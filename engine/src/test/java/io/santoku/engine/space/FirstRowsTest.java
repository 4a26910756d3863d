package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FirstRowsTest extends SpaceFixture {
  @Test
  void aNewStoreHasTheSchemaThatItsRowsSay() {
    var reader = new Catalog(store, engine.allocator());
    run(() -> reader.reread(spaces));
    assertThat(describe(catalog.schema())).isEqualTo(describe(reader.schema()));
    assertThat(catalog.schema().collationNames()).isEqualTo(reader.schema().collationNames());
  }

  @Test
  void everyIndexFindsEveryRow() {
    for (Space space : catalog.schema().spaces()) {
      for (List<?> row : select(space.id(), 0, IteratorType.ALL)) {
        for (Index index : space.indexes()) {
          Object[] key = index.parts().stream().map(part -> row.get(part.field())).toArray();
          assertThat(select(space.id(), index.id(), IteratorType.EQ, key)).contains(row);
        }
      }
    }
  }

  @Test
  void writingThemAgainKeepsTheSpacesOfUsers() {
    createSpace(512, "unsigned");
    insert(512, 7);
    delete(SystemSpaces.SCHEMA, "version");
    catalog.load();
    assertThat(ids(512, 0, IteratorType.ALL)).containsExactly(7L);
  }

  private static Map<Integer, List<?>> describe(Schema schema) {
    return schema.spaces().stream()
        .collect(
            Collectors.toMap(
                Space::id,
                space -> List.of(space.name(), space.options(), space.fields(), space.indexes())));
  }
}
