package io.santoku.redis.set;

import io.santoku.engine.Entry;
import io.santoku.engine.SetValue;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.Reply;

/// The handles that an event loop reuses for commands on one or two sets.
final class Sets implements AutoCloseable {
  private final SetValue first;
  private final SetValue second;
  private final SetValue draft;

  private Sets(Call call) {
    this.first = new SetValue(call.transaction());
    this.second = new SetValue(call.transaction());
    this.draft = new SetValue(call.transaction());
  }

  /// The set at the first argument.
  static SetValue read(Call call) {
    return of(call).first.open(call.read(1));
  }

  /// The set at the first argument.
  static SetValue write(Call call) {
    return open(call, call.write(1));
  }

  static SetValue open(Call call, Entry entry) {
    return of(call).first.open(entry);
  }

  static SetValue openSecond(Call call, Entry entry) {
    return of(call).second.open(entry);
  }

  /// The caller closes it.
  static SetValue draft(Call call) {
    return of(call).draft.draft();
  }

  static void replyWithMembers(SetValue set, Reply reply) {
    reply.set(set.size());
    for (boolean more = set.first(); more; more = set.next()) {
      reply.bulk(set.name());
    }
  }

  @Override
  public void close() {
    draft.close();
  }

  private static Sets of(Call call) {
    return call.local(Sets.class, Sets::new);
  }
}
