package io.santoku.redis.string;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.text.Doubles;
import io.santoku.redis.text.ExtendedFloat;

/// Steps that the commands on strings share.
final class Strings {
  static final String EXPIRY_USAGE =
      "EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds";

  private Strings() {}

  /// The string or nothing at an argument, to be read.
  static Entry read(Call call, int index) {
    return call.read(index).expecting(ValueType.STRING);
  }

  /// The string or nothing at an argument, to be changed.
  static Entry write(Call call, int index) {
    return call.write(index).expecting(ValueType.STRING);
  }

  /// Anything but a string is nil.
  static void replyValue(Entry entry, Reply reply) {
    if (entry.holds(ValueType.STRING)) {
      reply.bulk(entry.value());
    } else {
      reply.nil();
    }
  }

  /// Stores a string with a new deadline. That is one change, but two events.
  static void setExpiring(Entry entry, Slice value, long deadline, Cause cause) {
    entry.setString(value, deadline, cause);
    entry.note(Cause.EXPIRE);
  }

  static boolean deleteIfPresent(Entry entry) {
    boolean present = entry.exists();
    if (present) {
      entry.delete(Cause.DEL);
    }
    return present;
  }

  /// Throws an [ErrorReply] with this text unless the bytes are a number.
  static ExtendedFloat parseFloat(Slice text, String error) {
    ExtendedFloat number =
        text.length() > Doubles.MAX_PARSED_BYTES ? null : ExtendedFloat.parse(text.toByteArray());
    if (number == null) {
      throw new ErrorReply(error);
    }
    return number;
  }
}
