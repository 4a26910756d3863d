package io.santoku.redis.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.text.Doubles;
import java.util.Arrays;

/// A reusable view of one request's arguments, where they lie in the receive buffer. The command's
/// name is argument zero. As text, each char stands for one byte.
public final class Request {
  /// Bounds the heap that one request can take.
  public static final int MAX_ARGUMENTS = 1 << 24;

  private static final int USUAL_ARGUMENTS = 8;
  private static final int KEPT_ARGUMENTS = 1024;
  private static final int MAX_QUOTED_BYTES = 128;

  private final Slice slice = new Slice();
  private final Slice secondSlice = new Slice();

  /// Each argument's address, and then its length.
  private long[] places = new long[2 * USUAL_ARGUMENTS];

  private int count;

  public int count() {
    return count;
  }

  public long address(int index) {
    return places[2 * index];
  }

  public int length(int index) {
    return (int) places[2 * index + 1];
  }

  /// Of all the arguments.
  public long totalBytes() {
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += length(i);
    }
    return bytes;
  }

  /// The view is good until the next call.
  public Slice slice(int index) {
    return slice.wrap(address(index), length(index));
  }

  /// As [#slice], in a view that can be used beside that one.
  public Slice secondSlice(int index) {
    return secondSlice.wrap(address(index), length(index));
  }

  public byte[] bytes(int index) {
    return slice(index).toByteArray();
  }

  public String text(int index) {
    return slice(index).toString();
  }

  /// The start of an argument, for an error message. As in Redis, it ends at a zero byte.
  public String excerpt(int index, int maxBytes) {
    var bytes = new byte[Math.min(length(index), maxBytes)];
    Memory.copy(address(index), bytes, bytes.length);
    var text = new String(bytes, ISO_8859_1);
    int zero = text.indexOf(0);
    return zero < 0 ? text : text.substring(0, zero);
  }

  public String excerpt(int index) {
    return excerpt(index, MAX_QUOTED_BYTES);
  }

  public boolean isInteger(int index) {
    return Decimals.isInteger(address(index), length(index));
  }

  /// Throws an [ErrorReply] if the argument is not an integer.
  public long integer(int index) {
    return Decimals.parse(address(index), length(index));
  }

  /// As [#integer], with an error text of the caller's own.
  public long integer(int index, String error) {
    if (!isInteger(index)) {
      throw new ErrorReply(error);
    }
    return integer(index);
  }

  /// Throws an [ErrorReply] if the argument is not a [double][Doubles#parse]. It may be infinite.
  public double floating(int index) {
    return floating(index, "ERR value is not a valid float");
  }

  /// As [#floating(int)], with an error text of the caller's own.
  public double floating(int index, String error) {
    double value = Doubles.parse(address(index), length(index));
    if (Double.isNaN(value)) {
      throw new ErrorReply(error);
    }
    return value;
  }

  /// Whether an argument is this lower-case word, in any case.
  public boolean is(int index, String word) {
    if (length(index) != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if (lowerCaseAt(index, i) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /// As [#is], for an option that needs a value after it.
  public boolean isFollowed(int index, String word) {
    return index + 1 < count && is(index, word);
  }

  public int lowerCaseAt(int index, int offset) {
    int character = Memory.getByte(address(index) + offset);
    return character >= 'A' && character <= 'Z' ? character | 0x20 : character;
  }

  /// A new request made of the arguments from `first` on.
  public Request from(int first) {
    var rest = new Request();
    for (int i = first; i < count; i++) {
      rest.add(address(i), length(i));
    }
    return rest;
  }

  /// Appends this request in the form that [RequestParser] reads. If that fails, nothing changes.
  public void appendTo(GrowableBuffer buffer) {
    long bytes = Reply.MAX_HEADER_BYTES + (long) count * Reply.MAX_FRAMING_BYTES + totalBytes();
    buffer.reserve(bytes);
    long at = Reply.putHeader(buffer.extend((int) bytes), '*', count);
    for (int i = 0; i < count; i++) {
      at = Reply.putBulk(at, address(i), length(i));
    }
    buffer.truncate((int) (at - buffer.address()));
  }

  /// Forgets the arguments, and any room that an unusually long request needed.
  public void clear() {
    count = 0;
    if (places.length > 2 * KEPT_ARGUMENTS) {
      places = new long[2 * USUAL_ARGUMENTS];
    }
  }

  /// The bytes must stay where they are for as long as the request is used.
  public void add(long address, int length) {
    int at = 2 * count;
    if (at == places.length) {
      places = Arrays.copyOf(places, 2 * at);
    }
    places[at] = address;
    places[at + 1] = length;
    count++;
  }
}
