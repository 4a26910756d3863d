package io.santoku.fuzz;

import io.santoku.wire.Payload;
import java.util.List;
import java.util.stream.Stream;

/// Arguments for Redis commands: of each kind a few plain ones, and then those at the edges.
final class BoundaryWords {
  private static final List<String> SMALL_INTEGERS = words("0 1 0 1 15 16 -1");
  private static final List<String> INTEGERS =
      words(
          """
          0 1 2 3 -1 -2 5 7 8 -7 64 100 149 150 -150 1000 1200 65536 8388607 1700000001 1700000000500
          2147483647 2147483648 -2147483648 -2147483649 4294967295 4294967296 281474976710655
          9223372036854775 4611686018427387904 -4611686018427387904 9223372036854775806
          9223372036854775807 -9223372036854775807 -9223372036854775808 18446744073709551615\
          """);
  private static final List<String> FLOATS =
      words(
          """
          0 1 2 -1 1.5 -0 70 inf -inf nan 1e308 -1e308 5e-324 1e4932 1e-4950 0x1p-1074 1e17 .1
          180 -180 179.9999999 85.05112878 -85.05112878 -119 -84 20037 40075017 4503599627370496\
          """);
  private static final List<String> LEX_BOUNDS = words("- + [m0 (m1 [m5 (m99 [z ( [");
  private static final List<String> BOUNDS = join(FLOATS, LEX_BOUNDS, words("(0 (1 (inf (-inf"));
  private static final List<String> IDS =
      words(
          """
          0 0-1 1-1 2-1 5 11-1 12-0 > $ - + * 0-0 0-* 2-* (0-1 (2-1 (0-0 1700000000000-0
          9223372036854775808 18446744073709551615 18446744073709551615-* 5-18446744073709551615
          18446744073709551615-18446744073709551615 (18446744073709551615-18446744073709551615\
          """);
  private static final List<String> ITEMS =
      join(
          words("m0 m1 m2 m3 m5 m11 new 0 1 -1 1.5 9223372036854775807 -9223372036854775808"),
          List.of("", "\0\r\n\377", "x".repeat(65), "y".repeat(256), "z".repeat(9000)));
  private static final List<String> PATTERNS =
      words("* m* m? # nosort *->m0 hash*->m1 *-> [a-m]* [^ \\ *[ paged- *a*a*a*a*b");
  private static final List<String> ENCODINGS = words("u1 i1 u8 i8 i13 u32 u63 i64 u64 i0");
  private static final List<String> PAYLOADS =
      Payload.OF_REDIS.stream().map(Payload::sealed).toList();

  static final List<String> ALL = join(INTEGERS, BOUNDS, IDS, ITEMS, PATTERNS);

  private static final List<String> POSITIONS = join(INTEGERS, LEX_BOUNDS, INTEGERS, FLOATS);
  private static final List<String> OFFSETS = join(INTEGERS, words("#0 #1 #144115188075855872"));
  private static final List<String> NUMBERS = join(INTEGERS, FLOATS);

  private BoundaryWords() {}

  /// @param command in lower case
  /// @param name of an argument in its syntax
  static List<String> suiting(String command, String name) {
    return switch (name) {
      case "bit", "db", "destination-db", "index1", "index2" -> SMALL_INTEGERS;
      case "value" -> command.contains("bit") ? INTEGERS : ITEMS;
      case "field", "member", "member1", "member2", "element", "pivot" -> ITEMS;
      case "score", "weight", "longitude", "latitude", "radius", "width", "height" -> FLOATS;
      case "increment", "float", "lowerbound", "upperbound", "timeout" -> NUMBERS;
      case "id", "lastid", "last-id", "max-deleted-id" -> IDS;
      case "start", "end", "threshold" -> command.startsWith("x") ? IDS : positionsOf(command);
      case "stop" -> positionsOf(command);
      case "min", "max" -> command.contains("lex") ? LEX_BOUNDS : BOUNDS;
      case "offset" -> OFFSETS;
      case "pattern", "prefix" -> PATTERNS;
      case "encoding" -> ENCODINGS;
      case "serialized-value" -> PAYLOADS;
      case "group" -> List.of("g", "g", "h", "");
      case "consumer" -> List.of("c", "d", "");
      case "type" -> words("string list set hash zset stream");
      case "digest" -> words("0123456789abcdef 0");
      default -> INTEGERS;
    };
  }

  private static List<String> positionsOf(String command) {
    return command.startsWith("zrange") ? POSITIONS : INTEGERS;
  }

  private static List<String> words(String text) {
    return List.of(text.split("\\s+"));
  }

  @SafeVarargs
  private static List<String> join(List<String>... lists) {
    return Stream.of(lists).flatMap(List::stream).toList();
  }
}
