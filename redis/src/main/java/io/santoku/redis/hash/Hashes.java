package io.santoku.redis.hash;

import io.santoku.engine.HashValue;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;

/// What an event loop reuses for commands on a hash, whose key is always the first argument.
final class Hashes implements AutoCloseable {
  private final HashValue hash;
  private final Slice value = new Slice();

  private Hashes(Call call) {
    this.hash = new HashValue(call.transaction());
  }

  static HashValue read(Call call) {
    return of(call).hash.open(call.read(1));
  }

  static HashValue write(Call call) {
    return of(call).hash.open(call.write(1));
  }

  /// An argument, in a view that can be used beside the request's own.
  static Slice valueAt(Call call, Request arguments, int index) {
    return of(call).value.wrap(arguments.address(index), arguments.length(index));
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

  /// A handle on a key holds nothing.
  @Override
  public void close() {}

  private static Hashes of(Call call) {
    return call.local(Hashes.class, Hashes::new);
  }
}
