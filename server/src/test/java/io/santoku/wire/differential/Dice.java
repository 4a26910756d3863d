package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// The random choices of one sequence, leaning towards collisions and boundaries.
final class Dice {
  /// The kind of key that a command on any type wants.
  static final String ANY_KIND = "any";

  private static final List<String> PLAIN_KEYS = List.of("a", "b", "ab", "user:1", "user:2", "A");
  private static final List<String> ODD_KEYS =
      List.of("", " ", "*", "[a]", "\\", "\0", "a\0b", "\r\n", "\u00ff\u0080", "{a}b", "0", "NX");
  private static final List<Integer> KEY_BOUNDARIES = List.of(64, 64, 128, 256, 4_100);
  private static final List<Integer> VALUE_BOUNDARIES = List.of(44, 128, 256, 256, 4_096, 70_000);

  private static final List<String> EXTREME_INTEGERS =
      List.of(
          "2147483647",
          "2147483648",
          "-2147483648",
          "-2147483649",
          "4294967296",
          "9223372036854775806",
          "9223372036854775807",
          "-9223372036854775807",
          "-9223372036854775808");
  private static final List<String> MALFORMED_INTEGERS =
      List.of(
          "",
          " 1",
          "1 ",
          "+1",
          "01",
          "-0",
          "-",
          "1.0",
          "1e2",
          "0x1",
          "one",
          "1\0",
          "9223372036854775808",
          "-9223372036854775809",
          "18446744073709551616",
          "1".repeat(40));

  private final SplittableRandom random;
  private final List<String> keys = new ArrayList<>();
  private final Map<String, List<String>> keysByKind = new HashMap<>();
  private final Set<Integer> drawn = new HashSet<>();
  private final boolean hasManyKeys;
  private final Families families;
  private String preferredKind = ANY_KIND;

  Dice(long seed) {
    random = new SplittableRandom(seed);
    hasManyKeys = oneIn(12);
    families = new Families(this);
  }

  String reference() {
    return families.reference();
  }

  /// A few commands from one of this sequence's families.
  List<Command> commands() {
    String outerKind = preferredKind;
    List<Command> commands = families.generate(this);
    preferredKind = outerKind;
    return commands;
  }

  void preferKeysOf(String kind) {
    preferredKind = kind;
  }

  boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  /// Both bounds are inclusive.
  int between(int min, int max) {
    return random.nextInt(min, max + 1);
  }

  /// A number from 1 to `max` that this method has not yet given.
  int unique(int max) {
    int number = between(1, max);
    return drawn.add(number) ? number : unique(max);
  }

  <T> T from(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String oneOf(String... choices) {
    return from(List.of(choices));
  }

  <T> List<T> several(int min, int max, Supplier<T> supplier) {
    return Stream.generate(supplier).limit(between(min, max)).toList();
  }

  /// One of the keywords, sometimes in mixed case.
  String keyword(String... choices) {
    String keyword = oneOf(choices);
    if (!oneIn(4)) {
      return keyword;
    }
    var mixed = new StringBuilder();
    keyword
        .chars()
        .forEach(
            letter -> mixed.appendCodePoint(oneIn(2) ? Character.toLowerCase(letter) : letter));
    return mixed.toString();
  }

  /// Some of the keywords, which may repeat and conflict.
  List<String> keywords(int max, String... choices) {
    return several(0, max, () -> keyword(choices));
  }

  /// A key for the family that is generating.
  String key() {
    return key(preferredKind);
  }

  /// Mostly one of the keys kept for this kind of value, sometimes any key.
  String key(String kind) {
    boolean any = !keys.isEmpty() && (kind.equals(ANY_KIND) || oneIn(16));
    return from(any ? keys : keysByKind.computeIfAbsent(kind, _ -> newKeys()));
  }

  List<String> keys() {
    return several(1, oneIn(20) ? 70 : 4, this::key);
  }

  String value() {
    return switch (between(0, 9)) {
      case 0 -> "";
      case 1, 2, 3 -> integer();
      case 4 -> bytes(between(1, 20));
      case 5 -> bytes(nearValueBoundary());
      default -> text("abc", between(1, 12));
    };
  }

  int nearValueBoundary() {
    return from(VALUE_BOUNDARIES) + between(-3, 2);
  }

  /// Mostly small, sometimes extreme or malformed.
  String integer() {
    return switch (between(0, 9)) {
      case 0 -> from(EXTREME_INTEGERS);
      case 1 -> malformedInteger();
      default -> Integer.toString(between(-12, 12));
    };
  }

  String malformedInteger() {
    return from(MALFORMED_INTEGERS);
  }

  /// Mostly one of the first two, sometimes out of range or malformed.
  String database() {
    return switch (between(0, 11)) {
      case 0 -> oneOf("2", "15", "16", "-1");
      case 1 -> integer();
      default -> oneOf("0", "0", "1");
    };
  }

  String text(String alphabet, int length) {
    var text = new StringBuilder(length);
    random.ints(length, 0, alphabet.length()).forEach(index -> text.append(alphabet.charAt(index)));
    return text.toString();
  }

  String bytes(int length) {
    var bytes = new StringBuilder(length);
    random.ints(length, 0, 256).forEach(bytes::appendCodePoint);
    return bytes.toString();
  }

  /// Few, so that commands meet; now and then many, so that tables grow and scans take steps.
  private List<String> newKeys() {
    List<String> added =
        Stream.generate(this::newKey)
            .filter(key -> !keys.contains(key))
            .distinct()
            .limit(hasManyKeys ? between(40, 100) : between(2, 5))
            .toList();
    keys.addAll(added);
    return added;
  }

  private String newKey() {
    return switch (between(0, 6)) {
      case 0 -> from(ODD_KEYS);
      case 1 -> bytes(between(1, 20));
      // Long keys differ only in their last byte.
      case 2 -> "k".repeat(from(KEY_BOUNDARIES) + between(-3, 0)) + text("ab", 1);
      case 3 -> text("ab:", between(1, 6));
      default -> from(PLAIN_KEYS);
    };
  }
}
