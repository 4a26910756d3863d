package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ibm.icu.text.Collator;
import com.ibm.icu.util.ULocale;
import io.santoku.engine.tuple.Messages;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CollationTest extends SpaceFixture {
  private static final int ID = 512;

  @Test
  void anIndexOrdersAndEquatesStringsAsTheCollatorDoes() {
    var random = new Random(1);
    Collator collator = Collator.getInstance(ULocale.ROOT);
    collator.setStrength(Collator.PRIMARY);
    var model = new TreeMap<String, String>(collator);
    createCollated(2);
    for (int step = 0; step < 2000; step++) {
      var text = new StringBuilder();
      random.ints(random.nextInt(4), 0, 12).forEach(i -> text.append("aAäbß sЕё\0字1".charAt(i)));
      replace(ID, text.toString(), step);
      model.put(text.toString(), text.toString());
    }
    assertThat(strings()).isEqualTo(List.copyOf(model.values()));
  }

  @Test
  void theBuiltInOnesFollowTheirLocales() {
    List<Row> rows = call(() -> spaces.rows(SystemSpaces.COLLATION, 0));
    assertThat(rows).hasSize(277).allSatisfy(row -> assertThat(Collation.of(row)).isNotNull());
    assertThat(rows.get(276).text(1)).isEqualTo("unicode_zh__zhuyin_s3");
    assertThat(sorted(rows.get(1), "ad", "af", "ä", "z")).containsExactly("ä", "ad", "af", "z");
    assertThat(sorted(rows.get(43), "ad", "af", "ä", "z")).containsExactly("ad", "ä", "af", "z");
    assertThat(sorted(rows.get(211), "ad", "af", "ä", "z")).containsExactly("ad", "af", "z", "ä");
  }

  @Test
  void optionsChangeTheOrder() {
    assertThat(sorted(with("numeric_collation", "on"), "10", "9")).containsExactly("9", "10");
    assertThat(sorted(with("case_first", "upper_first"), "a", "A")).containsExactly("A", "a");
    assertThat(sorted(with("case_first", "lower_first"), "A", "a")).containsExactly("a", "A");
    assertThat(sorted(with("french_collation", "ON"), "coté", "côte"))
        .containsExactly("côte", "coté");
    assertThat(sorted(with("alternate_handling", "shifted"), "a c", "ab"))
        .containsExactly("ab", "a c");
    assertThatThrownBy(() -> Collation.of(with("strength", "strong")))
        .hasMessageContaining("wrong strength option");
  }

  @Test
  void indexesMadeByAnotherVersionAreRebuiltOnLoading() {
    createCollated(1);
    createIndex(ID, 1, "tree", Map.of(), List.of(1, "unsigned"));
    insert(ID, "ä", 1);
    insert(ID, "z", 2);
    // The same id now gives other sort keys, as it might after an upgrade.
    putSystemRow(SystemSpaces.COLLATION, 1, "unicode", 1, "ICU", "sv", Map.of());
    catalog.load();
    assertThat(strings()).containsExactly("ä", "z");

    putSystemRow(SystemSpaces.SCHEMA, Collations.VERSION_KEY, "older");
    catalog.load();
    assertThat(strings()).containsExactly("z", "ä");
    assertThat(select(ID, 1, IteratorType.EQ, 1)).containsExactly(List.of("ä", 1L));
    assertThat(select(SystemSpaces.SCHEMA, 0, IteratorType.EQ, Collations.VERSION_KEY))
        .containsExactly(List.of(Collations.VERSION_KEY, IcuCollators.version()));
  }

  @Test
  void aRebuildThatFindsDuplicatesChangesNothing() {
    createCollated(1);
    insert(ID, "a");
    insert(ID, "A");
    putSystemRow(SystemSpaces.COLLATION, 1, "unicode", 1, "ICU", "", Map.of("strength", "primary"));
    putSystemRow(SystemSpaces.SCHEMA, Collations.VERSION_KEY, "older");
    assertThatThrownBy(catalog::load).hasMessageContaining("Duplicate key");
    assertThat(strings()).containsExactly("a", "A");
  }

  private void createCollated(int collation) {
    insert(SystemSpaces.SPACE, ID, 1, "words", "memtx", 0, Map.of(), List.of());
    createIndex(
        ID, 0, "tree", Map.of(), Map.of("field", 0, "type", "string", "collation", collation));
  }

  private void putSystemRow(int spaceId, Object... fields) {
    run(() -> spaces.writer.put(catalog.schema().space(spaceId), Messages.tuple(fields)));
  }

  private List<String> strings() {
    return select(ID, 0, IteratorType.ALL).stream().map(row -> (String) row.getFirst()).toList();
  }

  private static Row with(String option, String choice) {
    return new Row(List.of(400L, "custom", 1L, "ICU", "", Map.of(option, choice)));
  }

  private static List<String> sorted(Row row, String... words) {
    var sortKey = Collation.of(row).sortKey();
    return Stream.of(words)
        .sorted(
            Comparator.comparing(
                word -> sortKey.apply(word.getBytes(StandardCharsets.UTF_8)),
                Arrays::compareUnsigned))
        .toList();
  }
}
