package io.santoku.wire.durability;

import static io.santoku.engine.space.IteratorType.ALL;
import static io.santoku.engine.space.IteratorType.BITS_ALL_SET;
import static io.santoku.engine.space.IteratorType.EQ;
import static io.santoku.engine.space.IteratorType.GT;
import static io.santoku.engine.space.IteratorType.NEIGHBOR;
import static io.santoku.engine.space.IteratorType.OVERLAPS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.Engine;
import io.santoku.engine.Transaction;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Durability;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.ShutdownMode;
import io.santoku.engine.durability.SyncMode;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Index;
import io.santoku.engine.space.IteratorType;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.Messages;
import io.santoku.wire.ToolRun;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// As [FormatOneTest], for spaces. Those whose names start with `saved` are in the snapshot, and
/// the log builds the same again as `logged`.
class FormatOneSpacesTest {
  private static final Path ORIGINAL = Path.of("src/test/resources/format-1-spaces");

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"saved", "logged"})
  void everyIndexIsLoadedAndCanBeChanged(String name) throws IOException {
    DataFiles.copy(ORIGINAL, directory);
    var policy = new DurabilityPolicy(true, SyncMode.NO, List.of(), 0, 0, 2, true);
    try (var engine = new Engine(InstantSource.system())) {
      var durability = new Durability(engine, 1, Set.of(), new LocalDisk(directory), policy);
      durability.recover(false);
      var catalog = new Catalog(durability.store(), engine.allocator());
      catalog.load();
      try (Transaction transaction = durability.store().newTransaction();
          var spaces = new Spaces(catalog, transaction)) {
        transaction.beginDynamic();
        try {
          checkIndexes(spaces, named(spaces, name));
          checkKeys(spaces, named(spaces, name + "_keys"));
          assertThat(find(spaces, named(spaces, name + "_temporary"), 0, ALL)).isEmpty();
        } finally {
          transaction.commit();
        }
      } finally {
        durability.close(ShutdownMode.SAVE_NOTHING);
      }
    }
  }

  @Test
  void theToolsCountSpaces(@TempDir Path restored) throws IOException {
    DataFiles.copy(ORIGINAL, directory);
    assertThat(ToolRun.of("check", directory).output())
        .contains("0 keys and the tuples of 2 spaces");
    assertThat(ToolRun.of("restore", directory, restored).output())
        .contains("0 keys and the tuples of 4 spaces");
  }

  private static void checkIndexes(Spaces spaces, Space space) {
    assertThat(find(spaces, space, 0, ALL)).hasSize(59);
    assertThat(find(spaces, space, 1, EQ, "APFEL")).hasSize(39);
    assertThat(find(spaces, space, 1, EQ, "eclair")).containsExactly(59L);
    assertThat(find(spaces, space, 2, BITS_ALL_SET, 0b11011)).containsExactly(27L, 31L, 59L);
    assertThat(find(spaces, space, 3, OVERLAPS, 41.25, -42, 42, -40)).containsExactly(41L, 42L);
    assertThat(find(spaces, space, 3, NEIGHBOR, 0, 0)).hasSize(59).startsWith(1L, 2L, 3L);
    assertThat(find(spaces, space, 4, EQ, -7000)).containsExactly(7L);
    assertThat(find(spaces, space, 5, GT, 0.5)).containsExactly(1L, 2L);
    assertThat(space.index(5).expires()).isTrue();

    byte[] untagged = Messages.tuple(null, "", 0, List.of(0, 0), Map.of());
    byte[] tagged = Messages.tuple(null, "", 0, List.of(0, 0), Map.of("tags", List.of()));
    spaces.writer().insert(space, tagged);
    assertThat(find(spaces, space, 0, ALL)).endsWith(59L, 61L);
    assertThatThrownBy(() -> spaces.writer().insert(space, untagged))
        .hasMessageContaining("JSON Schema");
    checkEmptying(spaces, space);
  }

  private static void checkKeys(Spaces spaces, Space space) {
    assertThat(find(spaces, space, 1, ALL))
        .containsExactly(
            false,
            true,
            Double.NEGATIVE_INFINITY,
            -1.5,
            0L,
            new BigDecimal("0.25"),
            Messages.unsigned(-1),
            Double.POSITIVE_INFINITY,
            "",
            "a\0\1b");
    checkEmptying(spaces, space);
  }

  /// An entry goes only if its key is still made as it was.
  private static void checkEmptying(Spaces spaces, Space space) {
    for (Object key : find(spaces, space, 0, ALL)) {
      spaces.writer().delete(space, space.index(0), Messages.tuple(key));
    }
    for (Index index : space.indexes()) {
      assertThat(spaces.memoryBytes(space, index)).as(index.name()).isZero();
    }
  }

  /// The first field of each tuple.
  private static List<Object> find(
      Spaces spaces, Space space, int index, IteratorType iterator, Object... key) {
    var found = new ArrayList<Object>();
    spaces.select(
        space,
        space.index(index),
        iterator,
        Messages.tuple(key),
        0,
        Long.MAX_VALUE,
        tuple -> found.add(Row.of(tuple).fields().getFirst()));
    return found;
  }

  private static Space named(Spaces spaces, String name) {
    return spaces.schema().spaces().stream()
        .filter(space -> space.name().equals(name))
        .findAny()
        .orElseThrow();
  }
}
