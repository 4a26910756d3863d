package io.santoku.redis.bitmap;

import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.data.Sums;
import io.santoku.redis.protocol.Decimals;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// A cursor over the steps of a `BITFIELD` request, which is read twice: to check it, and to run
/// it. Each event loop reuses one.
final class FieldSteps implements AutoCloseable {
  enum Action {
    GET,
    SET,
    INCRBY
  }

  private enum Overflow {
    WRAP,
    SATURATE,
    FAIL
  }

  private static final int FIRST_STEP = 2;

  private int next;
  private Overflow overflow = Overflow.WRAP;
  private Action action = Action.GET;
  private boolean signed;
  private int width;
  private long offset;
  private long operand;

  private FieldSteps() {}

  /// A cursor before the first step.
  static FieldSteps start(Call call) {
    FieldSteps steps = call.local(FieldSteps.class, _ -> new FieldSteps());
    steps.next = FIRST_STEP;
    steps.overflow = Overflow.WRAP;
    return steps;
  }

  /// Whether a request is well enough formed to show that it only reads.
  static boolean onlyReads(Request arguments) {
    int at = FIRST_STEP;
    while (at < arguments.count()) {
      if (arguments.is(at, "get")) {
        at += 3;
      } else if (arguments.is(at, "overflow")) {
        at += 2;
      } else {
        return false;
      }
    }
    return at == arguments.count();
  }

  /// Moves on to the next step, if there is one. Throws an [ErrorReply] if it is malformed.
  boolean advance(Call call, Request arguments) {
    for (; arguments.isFollowed(next, "overflow"); next += 2) {
      overflow = overflowAt(arguments, next + 1);
    }
    if (next == arguments.count()) {
      return false;
    }
    action = actionAt(arguments, next);
    int end = next + (action == Action.GET ? 3 : 4);
    if (end > arguments.count()) {
      throw ErrorReply.syntax();
    }
    readType(arguments.slice(next + 1));
    offset = BitOffsets.ofField(call, arguments, next + 2, width);
    operand = action == Action.GET ? 0 : arguments.integer(next + 3);
    next = end;
    return true;
  }

  Action action() {
    return action;
  }

  long offset() {
    return offset;
  }

  int width() {
    return width;
  }

  long read(Slice bytes) {
    return wrapped(Bits.field(bytes, offset, width));
  }

  /// A write beyond the end lengthens the string, even if it fails.
  boolean lengthens(Slice bytes) {
    return action != Action.GET && offset + width > Bits.bitLength(bytes);
  }

  /// Whether the step must leave a field with this value alone.
  boolean fails(long current) {
    return overflow == Overflow.FAIL && excess(current) != 0;
  }

  /// What the step makes of a field with this value.
  long result(long current) {
    int excess = overflow == Overflow.SATURATE ? excess(current) : 0;
    if (excess == 0) {
      return wrapped(base(current) + operand);
    }
    return excess > 0 ? max() : min();
  }

  @Override
  public void close() {}

  /// Positive if the exact result is too high for the field, and negative if it is too low.
  private int excess(long current) {
    // As in Redis, the value set is taken as unsigned for an unsigned field, and one within the
    // field's range of the least long counts as too high for a signed one.
    if (action == Action.SET && operand < min() && (!signed || max() - operand < 0)) {
      return 1;
    }
    long base = base(current);
    long sum = base + operand;
    if (Sums.overflows(base, operand)) {
      return Long.signum(operand);
    }
    return sum > max() ? 1 : sum < min() ? -1 : 0;
  }

  private long base(long current) {
    return action == Action.SET ? 0 : current;
  }

  private long max() {
    return Long.MAX_VALUE >>> (Long.SIZE - width - (signed ? 0 : 1));
  }

  private long min() {
    return signed ? ~max() : 0;
  }

  private long wrapped(long value) {
    int unused = Long.SIZE - width;
    return signed ? value << unused >> unused : value << unused >>> unused;
  }

  private void readType(Slice type) {
    long digits = type.address() + 1;
    int length = type.length() - 1;
    long bits =
        length > 0 && Decimals.isInteger(digits, length) ? Decimals.parse(digits, length) : 0;
    signed = bits > 0 && type.byteAt(0) == 'i';
    if (bits < 1 || (signed ? bits > Long.SIZE : bits >= Long.SIZE || type.byteAt(0) != 'u')) {
      throw new ErrorReply(
          "ERR Invalid bitfield type. Use something like i16 u8."
              + " Note that u64 is not supported but i64 is.");
    }
    width = (int) bits;
  }

  private static Action actionAt(Request arguments, int index) {
    if (arguments.is(index, "get")) {
      return Action.GET;
    }
    if (arguments.is(index, "set")) {
      return Action.SET;
    }
    if (arguments.is(index, "incrby")) {
      return Action.INCRBY;
    }
    throw ErrorReply.syntax();
  }

  private static Overflow overflowAt(Request arguments, int index) {
    if (arguments.is(index, "wrap")) {
      return Overflow.WRAP;
    }
    if (arguments.is(index, "sat")) {
      return Overflow.SATURATE;
    }
    if (arguments.is(index, "fail")) {
      return Overflow.FAIL;
    }
    throw new ErrorReply("ERR Invalid OVERFLOW type specified");
  }
}
