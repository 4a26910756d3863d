package io.santoku.soak;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.util.List;
import java.util.Random;

/// A kind of client. What it leaves in the server must be bounded, so that only a leak can grow.
interface Actor extends AutoCloseable {
  /// Plays one short round, and throws if the server does anything unexpected.
  void act(Random random) throws IOException;

  /// Closes the connections that it keeps from round to round.
  @Override
  default void close() {}

  /// Sends the commands together, and returns the replies, none of which may be an error.
  static List<Resp> run(RespClient client, List<Command> commands) {
    List<Resp> replies = client.pipeline(commands.stream().map(Command::words).toList());
    for (int i = 0; i < replies.size(); i++) {
      Resp reply = replies.get(i);
      if (reply.isError() || reply.elements().stream().anyMatch(Resp::isError)) {
        throw new AssertionError(commands.get(i) + " was answered with " + reply);
      }
    }
    return replies;
  }

  static Resp run(RespClient client, Object... command) {
    return run(client, List.of(Command.of(command))).getFirst();
  }

  /// One that has not been used before, so that whatever the server keeps by name piles up.
  static String newName(Random random) {
    return "n" + Long.toHexString(random.nextLong());
  }
}
