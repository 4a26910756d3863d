package io.santoku.engine.space;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.shard.Slots;
import io.santoku.engine.tuple.Messages;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ShardKeyTest extends SpaceFixture {
  private static final int SPACE = 600;

  @Test
  void equalNumbersHaveOneSlot() {
    createSpace(SPACE, "scalar");

    assertThat(List.of(slotOf(100), slotOf(100.0), slotOf(new BigDecimal("100.00"))))
        .containsOnly(slotOfText("100"));
    assertThat(List.of("9164", "91cd0064", "91d30000000000000064", "91ca42c80000"))
        .map(hex -> key().slotOfTuple(HexFormat.of().parseHex(hex)))
        .containsOnly(slotOfText("100"));
    assertThat(List.of(slotOf(0), slotOf(-0.0), slotOf(new BigDecimal("0.000"))))
        .containsOnly(slotOfText("0"));
    assertThat(List.of(slotOf(0x1p63), slotOf(Messages.unsigned(Long.MIN_VALUE))))
        .containsOnly(slotOfText("9223372036854775808"));
    assertThat(List.of(slotOf(0.1), slotOf(new BigDecimal("0.10"))))
        .containsOnly(slotOfText("1e-1"));
  }

  @Test
  void valuesHashAsTheFormatSays() {
    createSpace(SPACE, "scalar");
    var uuid = UUID.fromString("0123abcd-0000-4000-8000-00000000000f");

    assertThat(slotOf("123456789")).isEqualTo(0x31C3);
    assertThat(slotOf("{user}:1")).isEqualTo(slotOfText("user"));
    assertThat(slotOf(-12)).isEqualTo(slotOfText("-12"));
    assertThat(slotOf(1e20)).isEqualTo(slotOfText("1e20"));
    assertThat(slotOf(Double.NEGATIVE_INFINITY)).isEqualTo(slotOfText("-Infinity"));
    assertThat(slotOf(true)).isEqualTo(slotOfText("true"));
    assertThat(slotOf(uuid)).isEqualTo(slotOfText("0123abcd-0000-4000-8000-00000000000f"));
    assertThat(slotOf(List.of(1))).isEqualTo(Slots.NONE);
  }

  @Test
  void aKeyPinsASlotOnlyWithEveryDeclaredField() {
    declare(List.of("c", 1));
    List<?> parts = List.of(List.of(0, "unsigned"), List.of(1, "unsigned"), List.of(2, "string"));
    insert(SystemSpaces.INDEX, SPACE, 0, "pk", "tree", Map.of(), parts);
    Index primary = catalog.schema().space(SPACE).index(0);
    int slot = (31 * slotOfText("x") + slotOfText("7")) % Slots.COUNT;

    assertThat(key().slotOfTuple(Messages.tuple(7, 8, "x", 9))).isEqualTo(slot);
    assertThat(key().slotOfKey(primary, Messages.tuple(7, 0, "x"))).isEqualTo(slot);
    assertThat(key().slotOfValues(field -> Messages.encode(field == 0 ? 7 : "x"))).isEqualTo(slot);
    assertThat(key().slotOfKey(primary, Messages.tuple(7, 0))).isEqualTo(Slots.NONE);
    assertThat(key().slotOfTuple(Messages.tuple(null, 8, "x"))).isEqualTo(Slots.NONE);
  }

  @Test
  void aSingleServerKeepsTheOptionAndDemandsNothingOfIndexes() {
    declare(List.of(3));
    createIndex(SPACE, 0, "tree", Map.of(), List.of(0, "unsigned"));
    insert(SPACE, 1, 2, "x");

    assertThat(catalog.schema().space(SPACE).options().get("shard_key")).isEqualTo(List.of(3L));
    assertThat(ids(SPACE, 0, IteratorType.ALL)).containsExactly(1L);
  }

  @Test
  void aBadDeclarationIsRefused() {
    assertThatThrownBy(() -> declare("a")).hasMessageContaining("a list of fields");
    assertThatThrownBy(() -> declare(List.of("z"))).hasMessageContaining("unknown field 'z'");
    assertThatThrownBy(() -> declare(List.of(0))).hasMessageContaining("unknown field '0'");
    assertThatThrownBy(() -> declare(List.of("a", 1))).hasMessageContaining("repeated field");
  }

  private void declare(Object key) {
    List<?> format = List.of(Map.of("name", "a"), Map.of("name", "b"), Map.of("name", "c"));
    insert(SystemSpaces.SPACE, SPACE, 1, "s", "memtx", 0, Map.of("shard_key", key), format);
  }

  private ShardKey key() {
    return Objects.requireNonNull(catalog.schema().space(SPACE).shardKey());
  }

  private int slotOf(Object value) {
    return key().slotOfTuple(Messages.tuple(value));
  }

  private static int slotOfText(String text) {
    return Slots.of(text.getBytes(UTF_8));
  }
}
