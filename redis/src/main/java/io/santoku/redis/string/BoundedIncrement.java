package io.santoku.redis.string;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STRING;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.data.Expiry;
import io.santoku.redis.data.Sums;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.ExtendedFloat;
import org.jspecify.annotations.Nullable;

/// `INCREX`: an increment with bounds and a deadline, as a rate limiter needs. A sum out of bounds
/// changes nothing, or with `SATURATE` stops at the bound. Each event loop reuses one.
final class BoundedIncrement implements AutoCloseable {
  static final Command COMMAND =
      STRING
          .command(
              "INCREX key [BYFLOAT float|BYINT integer] [SATURATE] [LBOUND lowerbound]"
                  + " [UBOUND upperbound] ["
                  + Expiry.USAGE
                  + "|PERSIST] [ENX]",
              "Adds to a number within bounds, and returns the sum and what was added.")
          .arity(-2)
          .flags(WRITE, DENYOOM, FAST)
          .key(1, KeyUse.READ_AND_UPDATE)
          .handledBy(BoundedIncrement::run);

  /// The index of an option's value, if the option was not given.
  private static final int ABSENT = 0;

  private boolean hasIncrement;
  private long increment;
  private @Nullable ExtendedFloat floatIncrement;
  private int lowerIndex;
  private int upperIndex;
  private boolean saturates;
  private @Nullable Expiry expiry;
  private int amountIndex;
  private boolean persists;
  private boolean onlyFirstDeadline;

  private BoundedIncrement() {}

  @Override
  public void close() {}

  private static void run(Call call, Request arguments, Reply reply) {
    BoundedIncrement options = call.local(BoundedIncrement.class, _ -> new BoundedIncrement());
    options.parse(arguments);
    if (options.floatIncrement == null) {
      options.addInteger(call, arguments, reply);
    } else {
      options.addFloat(call, arguments, options.floatIncrement, reply);
    }
  }

  private void parse(Request arguments) {
    reset();
    for (int i = 2; i < arguments.count(); i++) {
      Expiry named = Expiry.optionAt(arguments, i);
      if (named != null && expiry == null && !persists) {
        expiry = named;
        amountIndex = ++i;
      } else if (arguments.isFollowed(i, "byint") && !hasIncrement) {
        hasIncrement = true;
        increment = arguments.integer(++i, "ERR Increment is not an integer or out of range");
      } else if (arguments.isFollowed(i, "byfloat") && !hasIncrement) {
        hasIncrement = true;
        floatIncrement =
            Sums.parseFloat(arguments.slice(++i), "ERR Increment is not a valid float");
        requireFinite(floatIncrement, "ERR BYFLOAT increment cannot be Infinity");
      } else if (arguments.isFollowed(i, "lbound") && lowerIndex == ABSENT) {
        lowerIndex = ++i;
      } else if (arguments.isFollowed(i, "ubound") && upperIndex == ABSENT) {
        upperIndex = ++i;
      } else if (arguments.is(i, "saturate") && !saturates) {
        saturates = true;
      } else if (arguments.is(i, "persist") && expiry == null && !persists && !onlyFirstDeadline) {
        persists = true;
      } else if (arguments.is(i, "enx") && !persists && !onlyFirstDeadline) {
        onlyFirstDeadline = true;
      } else {
        throw ErrorReply.syntax();
      }
    }
  }

  private void reset() {
    hasIncrement = false;
    increment = 1;
    floatIncrement = null;
    lowerIndex = ABSENT;
    upperIndex = ABSENT;
    saturates = false;
    expiry = null;
    persists = false;
    onlyFirstDeadline = false;
  }

  private void addInteger(Call call, Request arguments, Reply reply) {
    long lower =
        lowerIndex == ABSENT
            ? Long.MIN_VALUE
            : arguments.integer(lowerIndex, "ERR LBOUND is not an integer or out of range");
    long upper =
        upperIndex == ABSENT
            ? Long.MAX_VALUE
            : arguments.integer(upperIndex, "ERR UBOUND is not an integer or out of range");
    requireOrdered(lower <= upper);
    long deadline = deadline(call, arguments);

    Entry counter = Strings.write(call, 1);
    long current = CounterCommands.integerIn(counter);
    boolean overflows = Sums.overflows(current, increment);
    long sum = current + increment;
    long updated = current;
    if (saturates || (!overflows && sum >= lower && sum <= upper)) {
      updated = overflows ? (increment < 0 ? lower : upper) : Math.clamp(sum, lower, upper);
      if (((updated ^ current) & (updated ^ (updated - current))) < 0) {
        throw new ErrorReply("ERR applied increment would overflow");
      }
      store(call, counter, call.offHeap(updated), deadline, Cause.INCRBY);
    }
    reply.array(2);
    reply.integer(updated);
    reply.integer(updated - current);
  }

  private void addFloat(Call call, Request arguments, ExtendedFloat addend, Reply reply) {
    ExtendedFloat lower =
        lowerIndex == ABSENT
            ? ExtendedFloat.MAX.negated()
            : Sums.parseFloat(arguments.slice(lowerIndex), "ERR LBOUND is not a valid float");
    ExtendedFloat upper =
        upperIndex == ABSENT
            ? ExtendedFloat.MAX
            : Sums.parseFloat(arguments.slice(upperIndex), "ERR UBOUND is not a valid float");
    requireOrdered(!upper.isBelow(lower));
    long deadline = deadline(call, arguments);

    Entry counter = Strings.write(call, 1);
    ExtendedFloat current = CounterCommands.floatIn(counter);
    requireFinite(current, "ERR value cannot be Infinity");
    ExtendedFloat sum = current.plus(addend);
    ExtendedFloat clamped = sum.isBelow(lower) ? lower : upper.isBelow(sum) ? upper : sum;
    boolean applies = saturates || (sum.isFinite() && !sum.isBelow(lower) && !upper.isBelow(sum));
    ExtendedFloat updated = applies ? clamped : current;
    ExtendedFloat added = updated.plus(current.negated());
    requireFinite(added, "ERR applied increment would be Infinity");
    Slice text = call.offHeap(updated.format());
    if (applies) {
      store(call, counter, text, deadline, Cause.INCRBYFLOAT);
    }
    reply.array(2);
    reply.floating(text.address(), text.length());
    text = call.offHeap(added.format());
    reply.floating(text.address(), text.length());
  }

  private long deadline(Call call, Request arguments) {
    if (expiry != null) {
      return expiry.positiveDeadline(arguments.integer(amountIndex), call, "increx");
    }
    if (onlyFirstDeadline) {
      throw new ErrorReply("ERR ENX flag requires an expiration");
    }
    return NO_DEADLINE;
  }

  private void store(Call call, Entry counter, Slice text, long deadline, Cause cause) {
    boolean hasDeadline = counter.deadline() != NO_DEADLINE;
    if (deadline == NO_DEADLINE || (onlyFirstDeadline && hasDeadline)) {
      counter.updateString(text, persists ? NO_DEADLINE : counter.deadline(), cause);
      if (persists && hasDeadline) {
        counter.note(Cause.PERSIST);
      }
    } else if (call.transaction().isDue(deadline)) {
      Strings.deleteIfPresent(counter);
    } else {
      Strings.setExpiring(counter, text, deadline, cause);
    }
  }

  private static void requireOrdered(boolean boundsAreOrdered) {
    if (!boundsAreOrdered) {
      throw new ErrorReply("ERR LBOUND can't be greater than UBOUND");
    }
  }

  private static void requireFinite(ExtendedFloat number, String error) {
    if (!number.isFinite()) {
      throw new ErrorReply(error);
    }
  }
}
