package io.santoku.wire.linearizability;

import io.santoku.wire.Resp;

/// A completed call, with ticks of a shared counter from before it was sent and after its reply.
record Operation(Call call, Resp reply, long sentAtTick, long answeredAtTick) {
  @Override
  public String toString() {
    return "ticks %d-%d, database %d: %s -> %s"
        .formatted(sentAtTick, answeredAtTick, call.database(), call.commands(), reply);
  }
}
