package io.santoku.redis.stream;

import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STREAM;
import static io.santoku.redis.stream.Streams.handler;

import io.santoku.engine.stream.IdList;
import io.santoku.engine.stream.References;
import io.santoku.engine.stream.Removals;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Trimming a stream, and deleting entries by their IDs.
final class RemoveCommands {
  private static final String IDS_SYNTAX =
      TrimOptions.REFERENCES_SYNTAX + " IDS numids id [id ...]";

  static final List<Command> ALL =
      List.of(
          STREAM
              .command(
                  "XTRIM key %s %s".formatted(TrimOptions.SYNTAX, TrimOptions.REFERENCES_SYNTAX),
                  "Removes a stream's oldest entries.")
              .arity(-4)
              .flags(WRITE)
              .key(1, KeyUse.REMOVE_PART)
              .handledBy(handler(RemoveCommands::trim)),
          STREAM
              .command("XDEL key id [id ...]", "Deletes entries, and returns how many.")
              .arity(-3)
              .flags(WRITE, FAST)
              .key(1, KeyUse.REMOVE_PART)
              .handledBy(handler(RemoveCommands::delete)),
          STREAM
              .command("XDELEX key " + IDS_SYNTAX, "Deletes entries, with regard to groups.")
              .arity(-5)
              .flags(WRITE, FAST)
              .key(1, KeyUse.REMOVE_PART)
              .handledBy(handler(RemoveCommands::deleteEach)),
          STREAM
              .command("XACKDEL key group " + IDS_SYNTAX, "Acknowledges entries, and deletes them.")
              .arity(-6)
              .flags(WRITE, FAST)
              .key(1, KeyUse.UPDATE_AND_REMOVE)
              .handledBy(handler(RemoveCommands::acknowledgeAndDelete)));

  private static final int MISSING = -1;
  private static final int DELETED = 1;
  private static final int NEEDED = 2;

  private RemoveCommands() {}

  private static void trim(Streams streams, Request arguments, Reply reply) {
    TrimOptions trim = streams.trimOptions.clear();
    for (int at = 2, next; at < arguments.count(); at = next) {
      next = trim.parseOne(arguments, at);
      if (next == at) {
        throw ErrorReply.syntax();
      }
    }
    trim.check(true);
    streams.write(1);
    reply.integer(trim.apply(streams));
  }

  private static void delete(Streams streams, Request arguments, Reply reply) {
    long deleted = 0;
    if (streams.write(1).exists()) {
      IdList ids = Ids.parseAll(arguments, 2, arguments.count() - 2, streams);
      for (int i = 0; i < ids.size(); i++) {
        if (streams.removals.delete(ids.get(i), References.KEEP) == Removals.Outcome.DELETED) {
          deleted++;
        }
      }
    }
    reply.integer(deleted);
  }

  private static void deleteEach(Streams streams, Request arguments, Reply reply) {
    boolean exists = streams.write(1).exists();
    DeleteOptions options = streams.deleteOptions.parse(arguments, 2);
    if (!exists) {
      allMissing(options, reply);
      return;
    }
    IdList ids = Ids.parseAll(arguments, options.firstId(), options.idCount(), streams);
    reply.array(ids.size());
    for (int i = 0; i < ids.size(); i++) {
      reply.integer(
          switch (streams.removals.delete(ids.get(i), options.references())) {
            case DELETED -> DELETED;
            case MISSING -> MISSING;
            case NEEDED -> NEEDED;
          });
    }
  }

  /// An ID is missing if it is not pending, and counts as deleted even if its entry was gone.
  private static void acknowledgeAndDelete(Streams streams, Request arguments, Reply reply) {
    boolean exists = streams.findGroup(arguments);
    DeleteOptions options = streams.deleteOptions.parse(arguments, 3);
    if (!exists) {
      allMissing(options, reply);
      return;
    }
    IdList ids = Ids.parseAll(arguments, options.firstId(), options.idCount(), streams);
    reply.array(ids.size());
    for (int i = 0; i < ids.size(); i++) {
      if (streams.pending.acknowledge(ids.get(i))) {
        Removals.Outcome outcome = streams.removals.delete(ids.get(i), options.references());
        reply.integer(outcome == Removals.Outcome.NEEDED ? NEEDED : DELETED);
      } else {
        reply.integer(MISSING);
      }
    }
  }

  private static void allMissing(DeleteOptions options, Reply reply) {
    reply.array(options.idCount());
    for (int i = 0; i < options.idCount(); i++) {
      reply.integer(MISSING);
    }
  }
}
