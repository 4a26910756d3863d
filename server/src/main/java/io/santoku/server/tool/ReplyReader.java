package io.santoku.server.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads RESP2 and RESP3. A reply is null, a `byte[]`, a `Boolean`, a [Numeral], a [Refusal], or a
/// list of them; a map is the list of its keys and values.
final class ReplyReader {
  record Refusal(String text) {}

  record Numeral(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  private static final int MAX_LINE_BYTES = 64 << 10;
  private static final int MAX_DEPTH = 8;
  private static final Pattern LENGTH = Pattern.compile("[0-9]{1,9}");

  private final InputStream input;

  ReplyReader(InputStream input) {
    this.input = input;
  }

  @Nullable Object read() throws IOException {
    return read(0);
  }

  private @Nullable Object read(int depth) throws IOException {
    String line = readLine();
    if (line.isEmpty() || depth > MAX_DEPTH) {
      throw notRedis();
    }
    String rest = line.substring(1);
    return switch (line.charAt(0)) {
      case '+' -> rest.getBytes(UTF_8);
      case '-' -> new Refusal(rest);
      case ':', ',', '(' -> new Numeral(rest);
      case '#' -> rest.equals("t");
      case '_' -> null;
      case '$' -> readBulk(lengthIn(rest));
      case '*' -> readList(lengthIn(rest), depth);
      case '%' -> readList(2 * lengthIn(rest), depth);
      default -> throw notRedis();
    };
  }

  private byte[] readBulk(int length) throws IOException {
    byte[] bytes = input.readNBytes(length);
    readLine();
    return bytes;
  }

  private List<@Nullable Object> readList(int size, int depth) throws IOException {
    var elements = new ArrayList<@Nullable Object>();
    while (elements.size() < size) {
      elements.add(read(depth + 1));
    }
    return elements;
  }

  private String readLine() throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = input.read(); next != '\n'; next = input.read()) {
      if (next < 0) {
        throw new IOException("The server closed the connection");
      }
      if (line.size() == MAX_LINE_BYTES) {
        throw notRedis();
      }
      line.write(next);
    }
    return line.toString(UTF_8).stripTrailing();
  }

  private static int lengthIn(String digits) throws IOException {
    if (!LENGTH.matcher(digits).matches()) {
      throw notRedis();
    }
    return Integer.parseInt(digits);
  }

  private static IOException notRedis() {
    return new IOException("The server does not speak the Redis protocol");
  }
}
