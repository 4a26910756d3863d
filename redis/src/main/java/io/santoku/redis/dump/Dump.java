package io.santoku.redis.dump;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.GENERIC;

import io.santoku.engine.memory.Allocator;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.rdb.Payloads;
import io.santoku.redis.rdb.RdbOutput;
import io.santoku.redis.rdb.ValueWriter;

/// `DUMP`, and what each event loop reuses for it.
final class Dump implements AutoCloseable {
  static final Command COMMAND =
      GENERIC
          .command("DUMP key", "Returns a value in the serialized form that RESTORE takes.")
          .arity(2)
          .flags(READONLY)
          .key(1, KeyUse.READ)
          .handledBy((call, _, reply) -> call.local(Dump.class, Dump::new).run(call, reply));

  private final ValueWriter writer;
  private final RdbOutput output;

  private Dump(Call call) {
    Allocator allocator = call.server().engine().allocator();
    writer = new ValueWriter(call.transaction(), allocator);
    output = new RdbOutput(allocator);
  }

  private void run(Call call, Reply reply) {
    try {
      if (Payloads.write(call.read(1), writer, output)) {
        reply.bulk(output.bytes());
      } else {
        reply.nil();
      }
    } finally {
      output.clear();
    }
  }

  @Override
  public void close() {
    writer.close();
    output.close();
  }
}
