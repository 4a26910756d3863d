package io.santoku.wire.differential;

import java.util.List;

/// The keys, values and numbers of one sequence, in any protocol. Those that Santoku is documented
/// to treat differently are left out.
final class MemcachedArguments {
  static final String OVERSIZED_VALUE = "v".repeat(1_100_000);

  private final Dice dice;
  private final List<String> keys;

  MemcachedArguments(Dice dice) {
    this.dice = dice;
    this.keys =
        List.of("a", "user:1", dice.oneOf("k".repeat(250), "\u00ff\u0080", "\t", "0", "a\rb"));
  }

  List<String> keys() {
    return keys;
  }

  String key() {
    return dice.from(keys);
  }

  String value() {
    return switch (dice.between(0, 9)) {
      case 0 -> dice.oneOf("", "x\r\n", "END\r\n", "-1", "+7", "007", "18446744073709551616");
      case 1, 2, 3, 4 -> Long.toUnsignedString(number());
      case 5 -> "x" + dice.bytes(dice.oneIn(4) ? dice.between(4090, 4100) : dice.between(1, 300));
      default -> dice.text("abc", dice.between(1, 12));
    };
  }

  /// No counter gets near 2^63. From there on, as with a blank value, what Memcached makes of it
  /// depends on the memory that follows it.
  long number() {
    return dice.oneIn(5) ? 1L << 32 : dice.between(0, 120);
  }

  int flags() {
    return dice.from(List.of(0, 0, 1, 65_536, Integer.MIN_VALUE, -1));
  }

  /// Whole thousands of seconds, so that none ends during the test, or else never.
  int lifetime() {
    return dice.from(List.of(0, 0, 1000, 5000, 2_592_000));
  }

  /// The same, or a time that has passed.
  int expiry() {
    return dice.oneIn(12) ? 2_592_001 : lifetime();
  }

  /// For [CasTokens#of].
  int tokenAge() {
    return dice.oneIn(4) ? dice.between(1, 3) : 0;
  }
}
