package io.santoku.redis.router;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.function.IntUnaryOperator;

/// Requests and replies as arrays of RESP, which is how they travel. The replies are our own, and
/// so are well formed.
final class Encoded {
  static final int LINE_END_BYTES = 2;

  private Encoded() {}

  static byte[] request(Request request) {
    return request(request, request.count(), IntUnaryOperator.identity());
  }

  /// A request made of `count` of another's arguments.
  static byte[] request(Request from, int count, IntUnaryOperator indexes) {
    long size = headerBytes(count);
    for (int i = 0; i < count; i++) {
      size += Reply.bulkBytes(from.length(indexes.applyAsInt(i)));
    }
    var bytes = new byte[Math.toIntExact(size)];
    int at = putHeader(bytes, 0, '*', count);
    for (int i = 0; i < count; i++) {
      int index = indexes.applyAsInt(i);
      int length = from.length(index);
      at = putHeader(bytes, at, '$', length);
      Memory.copy(from.address(index), bytes, at, length);
      at = endLine(bytes, at + length);
    }
    return bytes;
  }

  static byte[] line(char type, Object text) {
    return (type + text.toString().replace('\r', ' ').replace('\n', ' ') + "\r\n")
        .getBytes(ISO_8859_1);
  }

  static byte[] error(String text) {
    return line('-', text);
  }

  static boolean isError(byte[] reply) {
    return reply[0] == '-';
  }

  static boolean isNil(byte[] reply) {
    return reply[0] == '_' || (reply[0] == '$' && reply[1] == '-');
  }

  /// Where the line that starts at `at` is over.
  static int afterLine(byte[] reply, int at) {
    int end = at;
    while (reply[end] != '\n') {
      end++;
    }
    return end + 1;
  }

  /// Where the string or nil that starts at `at` is over.
  static int afterString(byte[] reply, int at) {
    long length = reply[at] == '$' ? numberAt(reply, at) : -1;
    return afterLine(reply, at) + (length < 0 ? 0 : (int) length + LINE_END_BYTES);
  }

  /// A line, without its type.
  static String textAt(byte[] reply, int at) {
    return new String(reply, at + 1, afterLine(reply, at) - LINE_END_BYTES - at - 1, ISO_8859_1);
  }

  static long numberAt(byte[] reply, int at) {
    return Long.parseLong(textAt(reply, at));
  }

  private static int headerBytes(int number) {
    return (int) (Reply.bulkBytes(number) - number - LINE_END_BYTES);
  }

  private static int putHeader(byte[] bytes, int at, char type, int number) {
    int end = at + headerBytes(number) - LINE_END_BYTES;
    bytes[at] = (byte) type;
    for (int digit = end - 1, rest = number; digit > at; digit--, rest /= 10) {
      bytes[digit] = (byte) ('0' + rest % 10);
    }
    return endLine(bytes, end);
  }

  private static int endLine(byte[] bytes, int at) {
    bytes[at] = '\r';
    bytes[at + 1] = '\n';
    return at + LINE_END_BYTES;
  }
}
