package io.santoku.redis.string;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.Reply;

/// Steps that the commands on strings share.
final class Strings {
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
}
