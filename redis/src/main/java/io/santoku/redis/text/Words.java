package io.santoku.redis.text;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Splits an inline command into its arguments.
///
/// Blanks separate words. A quote may open anywhere in a word but must close at its end. Between
/// double quotes a backslash introduces `\xHH`, `\n`, `\r`, `\t`, `\b` or `\a`, and otherwise
/// stands for the next byte; between single quotes it escapes only the quote. A zero byte ends the
/// line, as it does a C string.
public final class Words {
  private static final int END = 0;

  private final byte[] line;
  private final ByteArrayOutputStream word = new ByteArrayOutputStream();
  private int position;

  private Words(byte[] line) {
    this.line = line;
  }

  /// Returns null if a quote is left open, or closes in the middle of a word.
  public static @Nullable List<byte[]> split(byte[] line) {
    return new Words(line).readAll();
  }

  /// Printable ASCII in double quotes, from which [#split] gives the word back.
  public static String quote(byte[] word) {
    var quoted = new StringBuilder("\"");
    for (byte each : word) {
      quoted.append(Escapes.of(each));
    }
    return quoted.append('"').toString();
  }

  /// Splits at blanks alone: a quote is a character like any other.
  public static List<String> unquoted(String line) {
    return Stream.of(line.split("\\s+")).filter(word -> !word.isEmpty()).toList();
  }

  /// Changes only ASCII letters, as each char stands for a byte.
  public static String lowerCase(String text) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      if (chars[i] >= 'A' && chars[i] <= 'Z') {
        chars[i] = Character.toLowerCase(chars[i]);
      }
    }
    return new String(chars);
  }

  private @Nullable List<byte[]> readAll() {
    var words = new ArrayList<byte[]>();
    while (peek(0) != END) {
      if (isBlank(peek(0))) {
        position++;
      } else if (readWord()) {
        words.add(word.toByteArray());
        word.reset();
      } else {
        return null;
      }
    }
    return words;
  }

  private boolean readWord() {
    while (!endsBareWord(peek(0))) {
      int next = take();
      if (next == '"' || next == '\'') {
        return readThroughClosing(next) && (peek(0) == END || isBlank(peek(0)));
      }
      word.write(next);
    }
    return true;
  }

  private boolean readThroughClosing(int quote) {
    while (peek(0) != END) {
      int next = take();
      if (next == quote) {
        return true;
      }
      boolean escapes = next == '\\' && (quote == '"' ? peek(0) != END : peek(0) == quote);
      word.write(escapes ? readEscaped() : next);
    }
    return false;
  }

  private int readEscaped() {
    int escaped = take();
    if (escaped == 'x' && HexFormat.isHexDigit(peek(0)) && HexFormat.isHexDigit(peek(1))) {
      int high = HexFormat.fromHexDigit(take());
      return high * 16 + HexFormat.fromHexDigit(take());
    }
    return switch (escaped) {
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'b' -> '\b';
      case 'a' -> 0x07;
      default -> escaped;
    };
  }

  private int peek(int ahead) {
    return position + ahead < line.length ? line[position + ahead] & 0xff : END;
  }

  private int take() {
    return line[position++] & 0xff;
  }

  /// Vertical tabs and form feeds are blanks between words, yet ordinary bytes within one.
  private static boolean endsBareWord(int value) {
    return value == END || value == ' ' || value == '\t' || value == '\r' || value == '\n';
  }

  public static boolean isBlank(int value) {
    return value == ' ' || (value >= '\t' && value <= '\r');
  }
}
