package io.santoku.server.config;

import java.util.List;
import java.util.Locale;

/// The numeric kinds of value.
final class NumberTypes {
  private NumberTypes() {}

  /// A number read as an `int`. Where Redis's range is wider, larger values count as the largest.
  static ValueType<Integer> integer(int min, long max) {
    return new IntType(min, max);
  }

  static ValueType<Long> longInteger(long min, long max) {
    return new LongType(min, max);
  }

  /// A size in bytes, with an optional unit: `k`, `m` and `g` count in thousands, and `kb`, `mb`
  /// and `gb` in 1024s.
  static ValueType<Long> memory(long min) {
    return new MemoryType(min);
  }

  /// A size in bytes, or a percentage.
  static ValueType<String> memoryOrPercent() {
    return new MemoryOrPercentType();
  }

  /// Unix permission bits, in octal.
  static ValueType<Integer> permissions() {
    return new PermissionsType();
  }

  /// As in Redis, only the plain spelling counts: no plus sign, leading zero or space.
  static long parseInteger(String text, long min, long max) throws BadValueException {
    long value;
    try {
      value = Long.parseLong(text);
    } catch (NumberFormatException _) {
      throw notAnInteger();
    }
    if (!Long.toString(value).equals(text)) {
      throw notAnInteger();
    }
    if (value < min || value > max) {
      throw outOfRange(min, max);
    }
    return value;
  }

  static long parseMemory(String text, long min) throws BadValueException {
    int digits = countLeadingDigits(text, '9');
    long unitBytes = unitBytes(text.substring(digits));
    if (unitBytes == 0 || (digits == 0 && !text.isEmpty())) {
      throw new BadValueException("argument must be a memory value");
    }
    long bytes;
    try {
      // Redis reads an empty value as zero.
      bytes = digits == 0 ? 0 : Math.multiplyExact(Long.parseLong(text, 0, digits, 10), unitBytes);
    } catch (NumberFormatException | ArithmeticException _) {
      throw outOfRange(min, Long.MAX_VALUE);
    }
    if (bytes < min) {
      throw outOfRange(min, Long.MAX_VALUE);
    }
    return bytes;
  }

  /// Zero for an unknown unit.
  private static long unitBytes(String unit) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "", "b" -> 1;
      case "k" -> 1_000;
      case "m" -> 1_000_000;
      case "g" -> 1_000_000_000;
      case "kb" -> 1 << 10;
      case "mb" -> 1 << 20;
      case "gb" -> 1 << 30;
      default -> 0;
    };
  }

  private static int countLeadingDigits(String text, char highestDigit) {
    int count = 0;
    while (count < text.length()
        && text.charAt(count) >= '0'
        && text.charAt(count) <= highestDigit) {
      count++;
    }
    return count;
  }

  /// It leaves out a bound that is only that of the number's width.
  private static String describeRange(long min, long max) {
    if (max < Integer.MAX_VALUE) {
      return min + " to " + max;
    }
    return min > Integer.MIN_VALUE ? min + " or more" : "an integer";
  }

  private static BadValueException notAnInteger() {
    return new BadValueException("argument couldn't be parsed into an integer");
  }

  private static BadValueException outOfRange(long min, long max) {
    return new BadValueException("argument must be between " + min + " and " + max + " inclusive");
  }

  private record IntType(int min, long max) implements ValueType<Integer> {
    @Override
    public String describe() {
      return describeRange(min, max);
    }

    @Override
    public Integer parse(String text) throws BadValueException {
      return Math.clamp(parseInteger(text, min, max), min, Integer.MAX_VALUE);
    }

    @Override
    public String print(Integer value) {
      return value.toString();
    }
  }

  private record LongType(long min, long max) implements ValueType<Long> {
    @Override
    public String describe() {
      return describeRange(min, max);
    }

    @Override
    public Long parse(String text) throws BadValueException {
      return parseInteger(text, min, max);
    }

    @Override
    public String print(Long value) {
      return value.toString();
    }
  }

  private record MemoryType(long min) implements ValueType<Long> {
    @Override
    public String describe() {
      return min == 0 ? "a size" : "a size of at least " + toWords(min).getFirst();
    }

    @Override
    public Long parse(String text) throws BadValueException {
      return parseMemory(text, min);
    }

    @Override
    public List<String> toWords(Long bytes) {
      for (String unit : List.of("gb", "mb", "kb")) {
        if (bytes != 0 && bytes % unitBytes(unit) == 0) {
          return List.of(bytes / unitBytes(unit) + unit);
        }
      }
      return List.of(print(bytes));
    }

    @Override
    public String print(Long value) {
      return value.toString();
    }
  }

  private record MemoryOrPercentType() implements ValueType<String> {
    @Override
    public String describe() {
      return "a size or a percentage";
    }

    @Override
    public String parse(String text) throws BadValueException {
      long percent;
      try {
        if (!text.endsWith("%")) {
          return Long.toString(parseMemory(text, 0));
        }
        percent = parseInteger(text.substring(0, text.length() - 1), 0, Long.MAX_VALUE);
      } catch (BadValueException _) {
        throw new BadValueException("argument must be a memory or percent value");
      }
      if (percent > 100) {
        throw new BadValueException("percentage argument must be less or equal to 100");
      }
      return percent == 0 ? "0" : text;
    }

    @Override
    public String print(String value) {
      return value;
    }
  }

  private record PermissionsType() implements ValueType<Integer> {
    @Override
    public String describe() {
      return "0 to 777, in octal";
    }

    @Override
    public Integer parse(String text) throws BadValueException {
      if (text.isEmpty() || countLeadingDigits(text, '7') < text.length()) {
        throw new BadValueException("argument couldn't be parsed as an octal number");
      }
      int bits = 0;
      for (int i = 0; i < text.length(); i++) {
        bits = bits * 8 + (text.charAt(i) - '0');
        if (bits > 0777) {
          throw outOfRange(0, 777);
        }
      }
      return bits;
    }

    @Override
    public String print(Integer value) {
      return Integer.toOctalString(value);
    }
  }
}
