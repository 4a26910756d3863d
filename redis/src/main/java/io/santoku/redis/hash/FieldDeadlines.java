package io.santoku.redis.hash;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.HashValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.data.Expiry;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// The rules for the deadline of a field, which are stricter than those for a key's.
final class FieldDeadlines {
  /// Redis's limit, in the year 4199.
  private static final long LATEST_MILLIS = (1L << 46) - 1;

  private FieldDeadlines() {}

  /// The deadline that an argument gives, in Unix milliseconds. It is positive, but may be past.
  static long at(Call call, Request arguments, int index, Expiry expiry, String command) {
    long amount = arguments.integer(index);
    if (amount < 0) {
      throw new ErrorReply("ERR invalid expire time, must be >= 0");
    }
    long deadline = expiry.deadline(amount, call, command);
    if (deadline > LATEST_MILLIS) {
      throw Expiry.invalid(command);
    }
    return Math.max(deadline, NO_DEADLINE + 1);
  }

  static boolean hasCome(long deadline, Call call) {
    return deadline != NO_DEADLINE && call.transaction().isDue(deadline);
  }

  /// Gives the field that was just found a deadline, or deletes it if that has come. Returns
  /// whether it is still there.
  static boolean expire(HashValue hash, Slice field, long deadline, Call call) {
    if (hasCome(deadline, call)) {
      hash.remove(field, Cause.HDEL);
      return false;
    }
    hash.put(field, hash.value(), deadline, Cause.HEXPIRE);
    return true;
  }

  /// Removes the deadline of the field that was just found. Returns whether it had one.
  static boolean persist(HashValue hash, Slice field) {
    boolean hadDeadline = hash.deadline() != NO_DEADLINE;
    if (hadDeadline) {
      hash.put(field, hash.value(), NO_DEADLINE, Cause.HPERSIST);
    }
    return hadDeadline;
  }
}
