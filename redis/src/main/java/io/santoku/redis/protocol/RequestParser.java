package io.santoku.redis.protocol;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.redis.text.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the requests in one client's bytes, with Redis's limits and error texts.
///
/// It copies nothing and trusts no announced length: a request takes memory only as its bytes
/// arrive. Of a request that is not all there, it remembers how much is sound, so that one that
/// comes in many pieces is still parsed in linear time.
public final class RequestParser {
  /// The result for a request that has not fully arrived.
  public static final int INCOMPLETE = 0;

  private static final int UNUSUAL = -1;
  private static final int MAX_LINE_BYTES = 64 << 10;
  private static final int MAX_ARGUMENTS_BEFORE_LOGIN = 10;
  private static final int MAX_BULK_BYTES_BEFORE_LOGIN = 16 << 10;
  private static final int MAX_QUICK_DIGITS = 9;
  private static final long NOT_ALL_THERE = Long.MIN_VALUE;
  private static final long NOT_A_NUMBER = Long.MAX_VALUE;

  private int maxBulkBytes = Integer.MAX_VALUE;
  private boolean loggedIn = true;

  /// The address after the line or argument that was read last.
  private long next;

  private int soundBytes;
  private int soundArguments;

  public void setLimits(int maxBulkBytes, boolean loggedIn) {
    this.maxBulkBytes = maxBulkBytes;
    this.loggedIn = loggedIn;
  }

  public static boolean isInline(long start) {
    return Memory.getByte(start) != '*';
  }

  /// Forgets what was sound. Call it when the request that was incomplete will not be the next one.
  public void reset() {
    soundArguments = 0;
  }

  /// Parses an array of bulk strings, and returns its size in bytes or [#INCOMPLETE]. A request may
  /// be empty, and is then to be ignored.
  public int parse(long start, long end, Request request) throws ProtocolException {
    int bytes = soundArguments == 0 ? parseUsual(start, end, request) : UNUSUAL;
    return bytes != UNUSUAL ? bytes : parseAny(start, end, request);
  }

  /// A request that is all there, and whose counts are too short to break any limit.
  private static int parseUsual(long start, long end, Request request) {
    request.clear();
    int header = end - start < Integer.BYTES ? 0 : Memory.getInt(start);
    int count = digitAt(header, 1);
    if (count < 1 || count > 9 || byteAt(header, 2) != '\r') {
      return UNUSUAL;
    }
    long at = start + Integer.BYTES;
    do {
      long line = end - at >= Long.BYTES ? Memory.getLong(at) : wordBefore(end, at);
      int length = digitAt(line, 1);
      if (byteAt(line, 0) != '$' || length < 1 || length > 9) {
        return UNUSUAL;
      }
      at += Integer.BYTES;
      if (byteAt(line, 2) != '\r') {
        int digit = digitAt(line, 2);
        length = length * 10 + digit;
        at++;
        if (digit > 9) {
          return UNUSUAL;
        } else if (byteAt(line, 3) != '\r') {
          digit = digitAt(line, 3);
          length = length * 10 + digit;
          at++;
          if (digit > 9 || byteAt(line, 4) != '\r') {
            return UNUSUAL;
          }
        }
      }
      request.add(at, length);
      at += length + 2;
    } while (at <= end && request.count() != count);
    return at <= end ? (int) (at - start) : UNUSUAL;
  }

  private static long wordBefore(long end, long start) {
    return Memory.getWord(start, (int) (end - start));
  }

  private static int byteAt(long word, int index) {
    return (int) (word >>> (Byte.SIZE * index)) & 0xFF;
  }

  /// More than nine if it is no digit.
  private static int digitAt(long word, int index) {
    return byteAt(word, index) ^ '0';
  }

  private int parseAny(long start, long end, Request request) throws ProtocolException {
    request.clear();
    long count = readNumber(start, end, "too big mbulk count string");
    if (count == NOT_ALL_THERE) {
      return INCOMPLETE;
    }
    if (count > Integer.MAX_VALUE) {
      throw new ProtocolException("invalid multibulk length");
    }
    if (!loggedIn && count > MAX_ARGUMENTS_BEFORE_LOGIN) {
      throw new ProtocolException("unauthenticated multibulk length");
    }
    long firstArgument = next;
    if (soundArguments > 0) {
      if (!readArguments(start, start + soundBytes, end, soundArguments, count, null)) {
        return INCOMPLETE;
      }
      reset();
    }
    return readArguments(start, firstArgument, end, 0, count, request)
        ? (int) (next - start)
        : INCOMPLETE;
  }

  /// As [#parse], for a line of words as typed into telnet. They are unquoted into `scratch`.
  public int parseInline(long start, long end, Request request, GrowableBuffer scratch)
      throws ProtocolException {
    request.clear();
    long newline = find('\n', start, end, "too big inline request");
    if (newline == end) {
      return INCOMPLETE;
    }
    boolean hasReturn = newline > start && Memory.getByte(newline - 1) == '\r';
    var line = new byte[(int) (newline - start) - (hasReturn ? 1 : 0)];
    Memory.copy(start, line, line.length);
    List<byte[]> words = Words.split(line);
    if (words == null) {
      throw new ProtocolException("unbalanced quotes in request");
    }
    scratch.truncate(0);
    scratch.reserve(line.length);
    for (byte[] word : words) {
      request.add(scratch.extend(0), word.length);
      scratch.append(word);
    }
    return (int) (newline + 1 - start);
  }

  private boolean readArguments(
      long start, long from, long end, int done, long count, @Nullable Request request)
      throws ProtocolException {
    long at = from;
    for (int index = done; index < count; index++) {
      long length = at == end ? NOT_ALL_THERE : readBulkLength(at, end);
      // As in Redis, the two bytes after an argument are skipped without a look.
      if (length == NOT_ALL_THERE || end - next < length + 2) {
        soundBytes = (int) (at - start);
        soundArguments = index;
        return false;
      }
      if (index == Request.MAX_ARGUMENTS) {
        throw new ProtocolException("more than " + Request.MAX_ARGUMENTS + " arguments");
      }
      if (request != null) {
        request.add(next, (int) length);
      }
      at = next + length + 2;
    }
    next = at;
    return true;
  }

  private long readBulkLength(long at, long end) throws ProtocolException {
    long length = readNumber(at, end, "too big bulk count string");
    if (length == NOT_ALL_THERE) {
      return length;
    }
    byte type = Memory.getByte(at);
    if (type != '$') {
      throw new ProtocolException("expected '$', got '" + (char) (type & 0xFF) + "'");
    }
    if (length < 0 || length > maxBulkBytes) {
      throw new ProtocolException("invalid bulk length");
    }
    if (!loggedIn && length > MAX_BULK_BYTES_BEFORE_LOGIN) {
      throw new ProtocolException("unauthenticated bulk length");
    }
    return length;
  }

  /// Reads a line that is one type byte and a number.
  private long readNumber(long line, long end, String tooLong) throws ProtocolException {
    int number = end - line < 4 ? 0 : Memory.getByte(line + 1) - '0';
    if (number >= 1 && number <= 9) {
      long limit = Math.min(end - 1, line + MAX_QUICK_DIGITS + 1);
      for (long at = line + 2; at < limit; at++) {
        byte character = Memory.getByte(at);
        if (character == '\r') {
          next = at + 2;
          return number;
        }
        if (character < '0' || character > '9') {
          break;
        }
        number = number * 10 + (character - '0');
      }
    }
    return readUnusualNumber(line, end, tooLong);
  }

  private long readUnusualNumber(long line, long end, String tooLong) throws ProtocolException {
    long lineEnd = find('\r', line, end, tooLong);
    if (end - lineEnd < 2) {
      return NOT_ALL_THERE;
    }
    next = lineEnd + 2;
    int length = (int) Math.max(lineEnd - line - 1, 0);
    return Decimals.isInteger(line + 1, length)
        ? Math.max(Decimals.parse(line + 1, length), -1)
        : NOT_A_NUMBER;
  }

  /// The address of a byte, or `end` if it is yet to come.
  private static long find(char wanted, long start, long end, String tooLong)
      throws ProtocolException {
    long at = start;
    for (; at < end && Memory.getByte(at) != wanted; at++) {
      if (at - start == MAX_LINE_BYTES) {
        throw new ProtocolException(tooLong);
      }
    }
    return at;
  }
}
