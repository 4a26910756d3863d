package io.santoku.redis.hash;

import io.santoku.engine.HashValue;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.Reply;

/// Steps that the commands on a hash share. Its key is always the first argument.
final class Hashes {
  private Hashes() {}

  static HashValue read(Call call) {
    return handle(call).open(call.read(1));
  }

  static HashValue write(Call call) {
    return handle(call).open(call.write(1));
  }

  /// Replies with a field's value or with nil. Returns whether it was found.
  static boolean replyWithValue(HashValue hash, Slice field, Reply reply) {
    boolean found = hash.find(field);
    if (found) {
      reply.bulk(hash.value());
    } else {
      reply.nil();
    }
    return found;
  }

  private static HashValue handle(Call call) {
    return call.local(HashValue.class, owner -> new HashValue(owner.transaction()));
  }
}
