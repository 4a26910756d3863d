package io.santoku.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/// Reads replies in RESP2 and RESP3.
public final class AnswerReader {
  /// Bounds the number of answers, each of which takes far more memory than its few bytes.
  public interface Meter {
    /// Called before each is read, also within a collection.
    void countAnswer() throws IOException;
  }

  private static final int MAX_LINE_BYTES = 64 << 10;
  private static final int MAX_DEPTH = 64;
  private static final int FORMAT_BYTES = "txt:".length();
  private static final Pattern LENGTH = Pattern.compile("[0-9]{1,9}");

  private final InputStream input;
  private final Meter meter;

  public AnswerReader(InputStream input) {
    this(input, () -> {});
  }

  AnswerReader(InputStream input, Meter meter) {
    this.input = input;
    this.meter = meter;
  }

  public Answer read() throws IOException {
    return read(0);
  }

  private Answer read(int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new IOException("The reply is nested more than " + MAX_DEPTH + " deep");
    }
    meter.countAnswer();
    String line = readLine();
    if (line.isEmpty()) {
      throw notRedis();
    } else if (line.equals("$-1") || line.equals("*-1")) {
      return new Answer.Nil();
    }
    String rest = line.substring(1);
    return switch (line.charAt(0)) {
      case '+' -> new Answer.Status(rest);
      case '-' -> new Answer.Refusal(rest);
      case ':', '(' -> new Answer.Whole(rest);
      case ',' -> new Answer.Real(rest);
      case '#' -> new Answer.Truth(rest.equals("t"));
      case '_' -> new Answer.Nil();
      case '$' -> new Answer.Bulk(readBulk(lengthIn(rest)));
      case '=' -> new Answer.Bulk(withoutFormat(readBulk(lengthIn(rest))));
      case '*', '~', '>' -> new Answer.Sequence(readItems(lengthIn(rest), depth));
      case '%' -> new Answer.Pairs(readItems(2 * lengthIn(rest), depth));
      default -> throw notRedis();
    };
  }

  private byte[] readBulk(int length) throws IOException {
    byte[] bytes = input.readNBytes(length);
    readLine();
    return bytes;
  }

  private List<Answer> readItems(int size, int depth) throws IOException {
    var items = new ArrayList<Answer>();
    while (items.size() < size) {
      items.add(read(depth + 1));
    }
    return items;
  }

  private String readLine() throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = input.read(); next != '\n'; next = input.read()) {
      if (next < 0) {
        throw new EOFException("The server closed the connection");
      }
      // An error may quote a script's message, of any length.
      if (line.size() < MAX_LINE_BYTES) {
        line.write(next);
      }
    }
    return line.toString(UTF_8).stripTrailing();
  }

  private static byte[] withoutFormat(byte[] verbatim) {
    return Arrays.copyOfRange(verbatim, Math.min(FORMAT_BYTES, verbatim.length), verbatim.length);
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
