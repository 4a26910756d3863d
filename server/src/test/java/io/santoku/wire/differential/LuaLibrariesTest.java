package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Printable;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// Random calls of `cjson`, `cmsgpack` and `struct` have the same results and errors as in Redis.
///
/// Redis does not sort a table's keys, so an object that is encoded has one key.
class LuaLibrariesTest extends BothServers {
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int BATCHES = 20;
  private static final int PIPELINE = 500;

  /// Runs its argument, and describes the outcome exactly and in an order of its own.
  private static final String SCRIPT =
      """
      local function show(value)
        if type(value) == 'number' then
          local fraction, exponent = math.frexp(value)
          return value ~= value and 'nan' or string.format('%.0f*2^%d', fraction * 2^53, exponent)
        elseif type(value) ~= 'table' then
          return type(value) .. ' ' .. tostring(value)
        end
        local entries = {}
        for key, item in pairs(value) do entries[#entries + 1] = show(key) .. '=' .. show(item) end
        table.sort(entries)
        return '{' .. table.concat(entries, ', ') .. '}'
      end
      local function all(...) return {n = select('#', ...), ...} end
      local body = assert(loadstring('local all, json = ... ' .. ARGV[1], '=test'))
      return show(all(pcall(body, all, cjson.new())))
      """;

  private static final List<String> JSON_SCRAPS =
      List.of(
          "[",
          "]",
          "{",
          "}",
          ",",
          ":",
          "\"",
          "\\",
          " ",
          "\n",
          "\0",
          "-",
          "+",
          ".",
          "e",
          "0",
          "0x",
          "1",
          "p",
          "inf",
          "Infinity",
          "nan",
          "true",
          "nul",
          "\\u",
          "\\ud83d",
          "\\ude00",
          "ÿ");

  private final Dice dice = new Dice(SEED);

  @Test
  void jsonIsEncodedAlike() {
    compare(() -> jsonSetting() + returning("json.encode(" + value(0) + ")"));
  }

  @Test
  void jsonIsDecodedAlike() {
    compare(() -> {
      String text = damage(json(0), () -> dice.from(JSON_SCRAPS));
      return jsonSetting() + returning("json.decode(" + literal(text) + ")");
    });
  }

  @Test
  void messagesArePackedAlike() {
    compare(() -> returning("cmsgpack.pack(" + values(0, 3) + ")"));
  }

  @Test
  void messagesAreUnpackedAlike() {
    compare(() -> {
      String data =
          dice.oneIn(2)
              ? literal(bytes(12))
              : "cmsgpack.pack("
                  + values(1, 3)
                  + "):sub(1, "
                  + dice.oneOf("-1", "-1", "-2", "5")
                  + ")";
      return returning(
          dice.oneOf(
                  "cmsgpack.unpack(@)",
                  "cmsgpack.unpack_one(@, #)",
                  "cmsgpack.unpack_limit(@, #, #)")
              .replaceFirst("#", Integer.toString(dice.between(-1, 3)))
              .replaceFirst("#", Integer.toString(dice.between(0, 3)))
              .replace("@", data));
    });
  }

  @Test
  void structsArePackedAndMeasuredAlike() {
    compare(() -> {
      List<String> options = structOptions();
      var arguments = new StringBuilder(literal(String.join("", options)));
      if (dice.oneIn(5)) {
        return returning("struct.size(" + arguments + ")");
      }
      for (char option : String.join("", options).replaceAll("[^a-wyA-Z]", "").toCharArray()) {
        boolean isText = option == 's' || option == 'c' || dice.oneIn(30);
        arguments.append(", ").append(isText ? literal("s" + bytes(4)) : number());
      }
      return returning("struct.pack(" + arguments + ")");
    });
  }

  @Test
  void structsAreUnpackedAlike() {
    compare(() -> {
      String format = literal(String.join("", structOptions()));
      String start = dice.oneOf("nil", "nil", "0", "2");
      return returning(
          "struct.unpack(%s, %s, %s)".formatted(format, literal(bytes(40) + "\0"), start));
    });
  }

  private void compare(Supplier<String> bodies) {
    try (RespClient reference = RespClient.connect(redis.port());
        RespClient client = santoku.connect()) {
      for (int batch = 0; batch < BATCHES; batch++) {
        List<List<Object>> calls =
            dice.several(PIPELINE, PIPELINE, () -> List.of("EVAL", SCRIPT, 0, bodies.get()));
        List<Resp> expected = reference.pipeline(calls);
        List<Resp> actual = client.pipeline(calls);
        for (int i = 0; i < PIPELINE; i++) {
          String body = calls.get(i).getLast().toString();
          assertThat(expected.get(i).isError()).as("%s: %s", body, expected.get(i)).isFalse();
          assertThat(actual.get(i).text()).as(Printable.of(body)).isEqualTo(expected.get(i).text());
        }
      }
    }
  }

  /// Not as a tail call, after which LuaJIT no longer knows the caller's line.
  private static String returning(String call) {
    return "return all(" + call + ")";
  }

  private String jsonSetting() {
    return dice.oneIn(2)
        ? ""
        : dice.oneOf(
            "json.encode_number_precision(" + dice.between(0, 15) + ") ",
            "json.encode_invalid_numbers(" + dice.oneOf("true", "'null'", "'off'") + ") ",
            "json.encode_sparse_array(" + dice.oneOf("true", "false, 0", "'on', 1, 2") + ") ",
            "json.encode_max_depth(2) json.decode_max_depth(2) ",
            "json.decode_invalid_numbers(false) ");
  }

  private String value(int depth) {
    return switch (dice.between(0, depth < 3 ? 8 : 4)) {
      case 0, 1 -> number();
      case 2 -> literal(bytes(6));
      case 3 -> "('x'):rep(" + dice.oneOf("31", "32", "255", "256") + ")";
      case 4 -> dice.oneOf("true", "false", "cjson.null", "{}", "type");
      case 5 -> "{" + join(0, dice.oneIn(8) ? 17 : 3, ", ", () -> value(depth + 1)) + "}";
      case 6 -> "{[" + dice.between(-1, 13) + "] = " + value(depth + 1) + "}";
      case 7 -> "{[" + dice.oneOf("true", "1.5", "2^40") + "] = " + value(depth + 1) + "}";
      default -> "{[" + literal(bytes(4)) + "] = " + value(depth + 1) + "}";
    };
  }

  private String values(int least, int most) {
    return join(least, most, ", ", () -> value(0));
  }

  private String number() {
    String size =
        switch (dice.between(0, 6)) {
          case 0 -> Integer.toString(dice.between(1, 300));
          case 1 -> "(2^" + dice.between(2, 65) + " + " + dice.between(-1, 1) + ")";
          case 2 -> "1" + digits(16);
          case 3 -> "1" + digits(13) + dice.oneOf(".5", ".25", ".125", "5");
          case 4 -> dice.between(1, 9) + "." + digits(17) + "e" + dice.between(-50, 50);
          case 5 -> "math.ldexp(1" + digits(8) + ", " + dice.between(-180, 130) + ")";
          default -> dice.oneOf("math.huge", "5e-324", "1.7e308", "0.1");
        };
    return dice.oneIn(20) ? "0" : dice.oneOf("", "-") + size;
  }

  private String json(int depth) {
    String space = dice.oneOf("", "", "", " ", "\t\r\n");
    return space
        + switch (dice.between(0, depth < 3 ? 6 : 3)) {
          case 0 -> dice.oneOf("", "-") + digits(dice.oneIn(2) ? 3 : 20);
          case 1 -> digits(4) + "." + digits(18) + dice.oneOf("", "e5", "E-320", "e+400");
          case 2 -> dice.oneOf("true", "false", "null");
          case 3 -> jsonString();
          case 4 -> "[" + join(0, 3, ",", () -> json(depth + 1)) + space + "]";
          default ->
              "{"
                  + join(0, 3, ",", () -> space + jsonString() + space + ":" + json(depth + 1))
                  + "}";
        };
  }

  private String jsonString() {
    List<String> parts =
        List.of(
            "a",
            "bc",
            "\\\"",
            "\\\\",
            "\\n",
            "\\/",
            "\\u0041",
            "\\u00e9",
            "\\u20AC",
            "\\ud83d\\ude00");
    return '"' + join(0, 3, "", () -> dice.from(parts)) + '"';
  }

  private String damage(String text, Supplier<String> scraps) {
    if (dice.oneIn(3)) {
      return text;
    }
    int start = dice.between(0, text.length());
    int end = Math.min(start + dice.between(0, 2), text.length());
    return text.substring(0, start) + join(0, 2, "", scraps) + text.substring(end);
  }

  private List<String> structOptions() {
    List<String> options =
        List.of(
            "b", "B", "h", "H", "l", "L", "T", "i", "I", "i3", "I5", "i7", "I12", "f", "d", "x",
            "s", "c", "c2", "Bc0", "<", ">", ">", " ", "!", "!2", "!4");
    return dice.several(
        0, 4, () -> dice.oneIn(40) ? dice.oneOf("z", "=", "!3", "i33") : dice.from(options));
  }

  private String digits(int most) {
    return dice.text("0123456789", dice.between(1, most));
  }

  private String bytes(int most) {
    return join(
        0,
        most,
        "",
        () -> Character.toString(dice.oneIn(4) ? dice.between(0, 3) : dice.between(0, 255)));
  }

  private String join(int least, int most, String separator, Supplier<String> parts) {
    return String.join(separator, dice.several(least, most, parts));
  }

  private static String literal(String bytes) {
    return bytes.chars().mapToObj("\\%03d"::formatted).collect(Collectors.joining("", "'", "'"));
  }
}
