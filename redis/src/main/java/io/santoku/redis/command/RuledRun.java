package io.santoku.redis.command;

import io.santoku.network.ReplyBuffer;
import io.santoku.network.Spool;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;

/// Runs a command that may change a key of a table over keys. Whether it is refused is known only
/// after its last write, so its reply is kept back until then.
final class RuledRun implements AutoCloseable {
  private final Call call;
  private final Spool spool;

  RuledRun(Call call) {
    this.call = call;
    this.spool = new Spool(call.workspace().allocator());
  }

  /// If it throws, the command has changed nothing and written no reply.
  void run(Command command, Request arguments, Reply reply) {
    ReplyBuffer clientsBuffer = reply.buffer();
    reply.setBuffer(spool);
    try {
      call.transaction()
          .enforcement()
          .enforcing(() -> command.handler().run(call, arguments, reply));
      clientsBuffer.write(spool.address(), spool.length());
    } finally {
      reply.setBuffer(clientsBuffer);
      spool.clear();
    }
  }

  @Override
  public void close() {
    spool.close();
  }
}
