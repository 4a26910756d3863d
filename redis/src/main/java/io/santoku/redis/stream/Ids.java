package io.santoku.redis.stream;

import static io.santoku.engine.stream.StreamId.HIGHEST;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.stream.IdList;
import io.santoku.engine.stream.StreamId;
import io.santoku.network.text.Digits;
import io.santoku.redis.protocol.Decimals;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.Words;

/// IDs as text: `millis-sequence`, or the milliseconds alone. A bad one throws an [ErrorReply].
///
/// Redis reads the numbers with C's `strtoull`. So they may have leading space, a sign and zeros,
/// and a zero byte ends the ID.
final class Ids {
  static final int MAX_BYTES = 2 * Digits.MAX_BYTES + 1;

  private static final int MAX_PARSED_BYTES = 127;
  private static final long MAX_TENTH = Long.divideUnsigned(HIGHEST, 10);

  private Ids() {}

  static StreamId parse(Request arguments, int index, StreamId id) {
    return require(tryParse(arguments, index, id), id);
  }

  static boolean tryParse(Request arguments, int index, StreamId id) {
    long start = arguments.address(index);
    return tryParse(start, textEnd(start, arguments.length(index)), 0, id);
  }

  /// Parses a run of arguments, so that none is acted on unless all are good.
  static IdList parseAll(Request arguments, int first, int count, Streams streams) {
    for (int i = first; i < first + count; i++) {
      streams.ids.add(parse(arguments, i, streams.id));
    }
    return streams.ids;
  }

  /// As [#parse], but it may be `millis-*`. Returns whether it has a sequence.
  static boolean parseNew(Request arguments, int index, StreamId id) {
    long start = arguments.address(index);
    long end = textEnd(start, arguments.length(index));
    boolean isOpen = dashIn(start, end) == end - 2 && Memory.getByte(end - 1) == '*';
    require(tryParse(start, isOpen ? end - 2 : end, 0, id), id);
    return !isOpen;
  }

  /// As [#parse], but it may be `-` or `+`, for the lowest or the highest ID.
  static StreamId parseBound(Request arguments, int index, long missingSequence, StreamId id) {
    long start = arguments.address(index);
    long end = textEnd(start, arguments.length(index));
    int only = end - start == 1 ? Memory.getByte(start) : 0;
    return switch (only) {
      case '-' -> id.set(0, 0);
      case '+' -> id.set(HIGHEST, HIGHEST);
      default -> require(tryParse(start, end, missingSequence, id), id);
    };
  }

  /// The first ID of a range. After `(`, that which follows the one given.
  static StreamId parseStart(Request arguments, int index, StreamId id) {
    if (parseInterval(arguments, index, 0, id) && !id.increment()) {
      throw new ErrorReply("ERR invalid start ID for the interval");
    }
    return id;
  }

  /// The last ID of a range. After `(`, that which precedes the one given.
  static StreamId parseEnd(Request arguments, int index, StreamId id) {
    if (parseInterval(arguments, index, HIGHEST, id) && !id.decrement()) {
      throw new ErrorReply("ERR invalid end ID for the interval");
    }
    return id;
  }

  /// Whether an argument is this one character, such as `$`.
  static boolean isSymbol(Request arguments, int index, char symbol) {
    long start = arguments.address(index);
    int length = arguments.length(index);
    return length > 0
        && Memory.getByte(start) == symbol
        && (length == 1 || Memory.getByte(start + 1) == 0);
  }

  /// Writes up to [#MAX_BYTES], and returns the address after them.
  static long write(long address, StreamId id) {
    long dash = Digits.writeUnsigned(address, id.millis());
    Memory.putByte(dash, '-');
    return Digits.writeUnsigned(dash + 1, id.sequence());
  }

  /// Returns whether the ID is excluded.
  private static boolean parseInterval(
      Request arguments, int index, long missingSequence, StreamId id) {
    long start = arguments.address(index);
    int length = arguments.length(index);
    if (length > 1 && Memory.getByte(start) == '(') {
      require(tryParse(start + 1, textEnd(start + 1, length - 1), missingSequence, id), id);
      return true;
    }
    parseBound(arguments, index, missingSequence, id);
    return false;
  }

  private static boolean tryParse(long start, long end, long missingSequence, StreamId id) {
    long dash = dashIn(start, end);
    if (!tryNumber(start, dash, id)) {
      return false;
    }
    long millis = id.sequence();
    if (dash < end && !tryNumber(dash + 1, end, id)) {
      return false;
    }
    id.set(millis, dash < end ? id.sequence() : missingSequence);
    return true;
  }

  /// Leaves the number in the sequence of `result`.
  private static boolean tryNumber(long start, long end, StreamId result) {
    long at = start;
    while (at < end && Words.isBlank(Memory.getByte(at))) {
      at++;
    }
    boolean isNegated = at < end && Memory.getByte(at) == '-';
    if (isNegated || (at < end && Memory.getByte(at) == '+')) {
      at++;
    }
    if (at == end || (isNegated && Decimals.isInteger(start, (int) (end - start)))) {
      return false;
    }
    long number = 0;
    for (; at < end; at++) {
      int digit = Memory.getByte(at) - '0';
      if (digit < 0 || digit > 9 || Long.compareUnsigned(number, MAX_TENTH) > 0) {
        return false;
      }
      number = number * 10 + digit;
      if (Long.compareUnsigned(number, digit) < 0) {
        return false;
      }
    }
    result.set(0, isNegated ? -number : number);
    return true;
  }

  /// Too long a text is taken as empty, which is no ID.
  private static long textEnd(long start, int length) {
    return length > MAX_PARSED_BYTES ? start : indexOf(0, start, start + length);
  }

  private static long dashIn(long start, long end) {
    return indexOf('-', start, end);
  }

  private static long indexOf(int character, long start, long end) {
    long at = start;
    while (at < end && Memory.getByte(at) != character) {
      at++;
    }
    return at;
  }

  private static StreamId require(boolean isValid, StreamId id) {
    if (!isValid) {
      throw new ErrorReply("ERR Invalid stream ID specified as stream command argument");
    }
    return id;
  }
}
