package io.santoku.redis.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.network.ReplyBuffer;
import io.santoku.network.text.Digits;
import java.math.BigDecimal;
import java.util.Collection;

/// Writes one client's replies, in the version of RESP that it has asked for. In text, each char
/// stands for one byte.
public final class Reply {
  static final int MAX_HEADER_BYTES = 1 + Digits.MAX_BYTES + 2;
  static final int MAX_FRAMING_BYTES = MAX_HEADER_BYTES + 2;

  private static final int CRLF = '\r' | '\n' << 8;
  private static final long OK = word("+OK\r\n");
  private static final long PONG = word("+PONG\r\n");
  private static final long QUEUED = word("+QUEUED");
  private static final long TRUE = word("#t\r\n");
  private static final long FALSE = word("#f\r\n");
  private static final long NULL = word("_\r\n");
  private static final long NULL_BULK = word("$-1\r\n");
  private static final long NULL_ARRAY = word("*-1\r\n");

  private ReplyBuffer buffer;
  private int version = 2;

  public Reply(ReplyBuffer buffer) {
    this.buffer = buffer;
  }

  public ReplyBuffer buffer() {
    return buffer;
  }

  /// Sends later replies elsewhere.
  public void setBuffer(ReplyBuffer buffer) {
    this.buffer = buffer;
  }

  public int version() {
    return version;
  }

  public void setVersion(int version) {
    this.version = version;
  }

  public void ok() {
    putWord(OK, 5);
  }

  public void pong() {
    putWord(PONG, 7);
  }

  public void queued() {
    putWord(QUEUED, 7);
    putWord(CRLF, 2);
  }

  public void nil() {
    putNull(NULL_BULK);
  }

  public void nilArray() {
    putNull(NULL_ARRAY);
  }

  public void status(String text) {
    line('+', text);
  }

  public void error(String text) {
    line('-', text);
  }

  public void integer(long value) {
    header(':', value);
  }

  /// One or zero, in both versions.
  public void flag(boolean value) {
    integer(value ? 1 : 0);
  }

  /// RESP3's boolean, which is one or zero in RESP2.
  public void bool(boolean value) {
    if (version == 2) {
      flag(value);
    } else {
      putWord(value ? TRUE : FALSE, 4);
    }
  }

  /// RESP3's double, which is a bulk string in RESP2, from the number's text.
  public void floating(long address, int length) {
    if (version == 2) {
      bulk(address, length);
    } else {
      putWord(',', 1);
      buffer.write(address, length);
      putWord(CRLF, 2);
    }
  }

  /// As [#floating], for a finite ratio or the like, whose exact digits do not matter.
  public void measure(double number) {
    String text = BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    if (version == 2) {
      bulk(text);
    } else {
      line(',', text);
    }
  }

  /// A bulk string of the number's digits.
  public void bulkInteger(long number) {
    long at = buffer.reserve(MAX_FRAMING_BYTES + Digits.MAX_BYTES);
    // The digits are counted by writing them, where the header cannot reach.
    long digits = at + MAX_HEADER_BYTES;
    buffer.advanceTo(putBulk(at, digits, (int) (Digits.writeSigned(digits, number) - digits)));
  }

  public void bulk(Slice bytes) {
    bulk(bytes.address(), bytes.length());
  }

  public void bulk(long address, int length) {
    if (length <= ReplyBuffer.MAX_RESERVED_BYTES - MAX_FRAMING_BYTES) {
      buffer.advanceTo(putBulk(buffer.reserve(length + MAX_FRAMING_BYTES), address, length));
    } else {
      header('$', length);
      buffer.write(address, length);
      putWord(CRLF, 2);
    }
  }

  public void bulk(byte[] bytes) {
    blob('$', bytes);
  }

  public void bulk(String text) {
    bulk(text.getBytes(ISO_8859_1));
  }

  /// Text for people to read as it is.
  public void verbatim(String text) {
    if (version == 2) {
      bulk(text);
    } else {
      blob('=', ("txt:" + text).getBytes(ISO_8859_1));
    }
  }

  /// As [#verbatim(String)], in a format with a name of three bytes.
  public void verbatim(String format, long address, int length) {
    if (version == 2) {
      bulk(address, length);
    } else {
      header('=', format.length() + 1L + length);
      buffer.write((format + ":").getBytes(ISO_8859_1));
      buffer.write(address, length);
      putWord(CRLF, 2);
    }
  }

  /// RESP3's big number, which is a bulk string in RESP2.
  public void bigNumber(String digits) {
    if (version == 2) {
      bulk(digits.replace('\r', ' ').replace('\n', ' '));
    } else {
      line('(', digits);
    }
  }

  /// Starts an array, whose elements are the next replies.
  public void array(long size) {
    header('*', size);
  }

  public void array(BulkList elements) {
    array(elements.size());
    buffer.write(elements.address(), elements.length());
  }

  /// Starts a message that answers no request. In RESP2 it is an array.
  public void push(long size) {
    header(version == 2 ? '*' : '>', size);
  }

  public void set(long size) {
    header(version == 2 ? '*' : '~', size);
  }

  public void statusSet(Collection<String> members) {
    set(members.size());
    members.forEach(this::status);
  }

  /// Starts a map, whose keys and values are the next replies.
  public void map(long pairs) {
    if (version == 2) {
      array(2 * pairs);
    } else {
      header('%', pairs);
    }
  }

  public void field(String name, String value) {
    bulk(name);
    bulk(value);
  }

  public void field(String name, long value) {
    bulk(name);
    integer(value);
  }

  /// Elements that are already in RESP.
  public void encoded(long address, int length) {
    buffer.write(address, length);
  }

  /// Elements that are already in RESP.
  public void encoded(byte[] bytes) {
    buffer.write(bytes);
  }

  /// The bytes that [#putBulk] writes for a string of this length.
  public static long bulkBytes(int length) {
    return 1L + Digits.count(length) + 2 + length + 2;
  }

  static long putHeader(long at, char type, long number) {
    Memory.putByte(at, type);
    long end = Digits.writeSigned(at + 1, number);
    Memory.putShort(end, CRLF);
    return end + 2;
  }

  /// Writes a bulk string, and returns where it ends.
  public static long putBulk(long at, long from, int length) {
    long body = putHeader(at, '$', length);
    Memory.copy(from, body, length);
    Memory.putShort(body + length, CRLF);
    return body + length + 2;
  }

  private void header(char type, long number) {
    buffer.advanceTo(putHeader(buffer.reserve(MAX_HEADER_BYTES), type, number));
  }

  private void blob(char type, byte[] bytes) {
    header(type, bytes.length);
    buffer.write(bytes);
    putWord(CRLF, 2);
  }

  /// A line break in the text, which may quote a client, would end the reply early.
  private void line(char type, String text) {
    buffer.write((type + text.replace('\r', ' ').replace('\n', ' ') + "\r\n").getBytes(ISO_8859_1));
  }

  private void putNull(long inVersion2) {
    if (version == 2) {
      putWord(inVersion2, 5);
    } else {
      putWord(NULL, 3);
    }
  }

  private void putWord(long word, int length) {
    long at = buffer.reserve(Long.BYTES);
    Memory.putLong(at, word);
    buffer.advanceTo(at + length);
  }

  private static long word(String text) {
    long word = 0;
    for (int i = 0; i < text.length(); i++) {
      word |= (long) text.charAt(i) << (8 * i);
    }
    return word;
  }
}
