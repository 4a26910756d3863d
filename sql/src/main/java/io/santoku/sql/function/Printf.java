package io.santoku.sql.function;

import static io.santoku.engine.tuple.FieldType.STRING;
import static io.santoku.sql.function.BuiltIn.lenient;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.sql.value.DoubleFormat;
import io.santoku.sql.value.Numerals;
import io.santoku.sql.value.Strings;
import io.santoku.sql.value.Text;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// `PRINTF(format, ...)`. It has C's conversions, and `%q`, `%Q` and `%w`, which double quotes.
/// Widths count bytes, missing arguments are null, and an unknown conversion ends the output.
///
/// Its strings hold a byte in each character.
final class Printf {
  static final BuiltIn PRINTF = lenient("PRINTF", 0, Integer.MAX_VALUE, STRING, Printf::apply);

  private static final int NO_PRECISION = -1;
  private static final int DEFAULT_PRECISION = 6;

  /// No double has a digit further from its point.
  private static final int MAX_DOUBLE_PRECISION = 1100;

  private final Call call;
  private final String format;
  private final StringBuilder output = new StringBuilder();
  private int offset;
  private int nextArgument = 1;

  private String flags = "";
  private int width;
  private int precision;

  private Printf(Call call) {
    this.call = call;
    format = new String(call.bytes(0), ISO_8859_1);
  }

  /// Doubles each quote mark, and stops at a zero byte.
  static byte[] quoted(byte[] text, char mark, boolean isEnclosed) {
    var quoted = new ByteBuilder();
    if (isEnclosed) {
      quoted.append(mark);
    }
    for (int i = 0; i < text.length && text[i] != 0; i++) {
      quoted.append(text[i]);
      if (text[i] == mark) {
        quoted.append(mark);
      }
    }
    if (isEnclosed) {
      quoted.append(mark);
    }
    return quoted.toByteArray();
  }

  private static @Nullable Text apply(Call call) {
    return call.valueOrNull(0) == null || call.bytes(0).length == 0 ? null : new Printf(call).run();
  }

  private Text run() {
    while (offset < format.length()) {
      int percent = format.indexOf('%', offset);
      if (percent < 0 || percent == format.length() - 1) {
        write(format.substring(offset));
        break;
      }
      write(format.substring(offset, percent));
      offset = percent + 1;
      readOptions();
      String converted = offset < format.length() ? convert(format.charAt(offset++)) : null;
      if (converted == null) {
        break;
      }
      String padding = repeat(" ", width - converted.length());
      write(has('-') ? converted + padding : padding + converted);
      call.step();
    }
    call.reserve(output.length());
    return new Text(output.toString().getBytes(ISO_8859_1));
  }

  private void readOptions() {
    flags = readAny("-+ #!0");
    long signedWidth = readCount();
    flags += signedWidth < 0 ? "-" : "";
    width = Strings.checkLength(Math.abs(signedWidth));
    precision = NO_PRECISION;
    if (format.startsWith(".", offset)) {
      offset++;
      precision = (int) Math.abs(readCount());
    }
    readAny("l");
  }

  private long readCount() {
    if (format.startsWith("*", offset)) {
      offset++;
      return Math.clamp(call.integer(nextArgument++), -Integer.MAX_VALUE, Integer.MAX_VALUE);
    }
    return (int) Numerals.leniently(Text.of(readAny("0123456789")));
  }

  private String readAny(String characters) {
    int start = offset;
    while (offset < format.length() && characters.indexOf(format.charAt(offset)) >= 0) {
      offset++;
    }
    return format.substring(start, offset);
  }

  private @Nullable String convert(char conversion) {
    return switch (conversion) {
      case 'd', 'i' -> signed(call.integer(nextArgument++));
      case 'u' -> unsigned(10, "");
      case 'o' -> unsigned(8, "0");
      case 'x' -> unsigned(16, "0x");
      case 'X', 'p' -> unsigned(16, "0x").toUpperCase(Locale.ROOT);
      case 'f', 'e', 'E', 'g', 'G' -> floating(conversion);
      case 's', 'z' -> new String(nextString(""), ISO_8859_1);
      case 'q', 'Q', 'w' -> quotedString(conversion);
      case 'c' -> character();
      case '%' -> "%";
      case 'n' -> "";
      default -> null;
    };
  }

  private String signed(long value) {
    return integer(signOf(value < 0), Long.toUnsignedString(Math.abs(value)));
  }

  private String unsigned(int radix, String prefix) {
    long value = call.integer(nextArgument++);
    return (has('#') && value != 0 ? prefix : "")
        + integer("", Long.toUnsignedString(value, radix));
  }

  private String integer(String sign, String digits) {
    int places = Math.max(precision, has('0') ? width - sign.length() : 0);
    return sign + repeat("0", places - digits.length()) + digits;
  }

  private String floating(char conversion) {
    double value = Numerals.leniently(call.valueOrNull(nextArgument++));
    String sign = signOf(value < 0);
    if (!Double.isFinite(value)) {
      return sign + DoubleFormat.show(Math.abs(value));
    }
    int places = precision < 0 ? DEFAULT_PRECISION : Math.min(precision, MAX_DOUBLE_PRECISION);
    var notation = new DoubleFormat(places, has('#'), has('!'));
    String digits =
        switch (conversion) {
          case 'f' -> notation.fixed(value);
          case 'e', 'E' -> notation.scientific(value);
          default -> notation.general(value);
        };
    int zeros = has('0') && !has('-') ? width - sign.length() - digits.length() : 0;
    return sign + repeat("0", zeros) + (conversion < 'a' ? digits.replace('e', 'E') : digits);
  }

  private String quotedString(char conversion) {
    boolean isEnclosed = conversion == 'Q' && call.valueOrNull(nextArgument) != null;
    byte[] text = nextString(conversion == 'Q' ? "NULL" : "(NULL)");
    return new String(quoted(text, conversion == 'w' ? '"' : '\'', isEnclosed), ISO_8859_1);
  }

  /// The precision says how many times.
  private String character() {
    byte[] text = nextString("");
    return repeat(
        Character.toString(text.length == 0 ? 0 : text[0] & 0xFF), Math.max(precision, 1));
  }

  private byte[] nextString(String ifNull) {
    int argument = nextArgument++;
    byte[] text =
        call.valueOrNull(argument) == null ? ifNull.getBytes(ISO_8859_1) : call.bytes(argument);
    return precision >= 0 && precision < text.length ? Arrays.copyOf(text, precision) : text;
  }

  private String signOf(boolean isNegative) {
    return isNegative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
  }

  private boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }

  private String repeat(String filler, int times) {
    if (times <= 0) {
      return "";
    }
    call.reserve(times);
    return filler.repeat(times);
  }

  private void write(String text) {
    int before = output.length();
    int after = Strings.checkLength((long) before + text.length());
    // Reserved only as often as the builder doubles, since each time counts as work on all of it.
    if (Integer.highestOneBit(after) > before) {
      call.reserve(after);
    }
    output.append(text);
  }
}
