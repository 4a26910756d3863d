package io.santoku.redis.stream;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STREAM;
import static io.santoku.redis.stream.Streams.handler;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.stream.ConsumerGroup;
import io.santoku.engine.stream.Progress;
import io.santoku.engine.stream.StreamConsumer;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Making and removing consumer groups and their consumers.
final class GroupCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(STREAM, "XGROUP", "Holds the commands on consumer groups."),
          CommandTable.help(STREAM, "XGROUP"),
          STREAM
              .command(
                  "XGROUP|CREATE key group (id | $) [MKSTREAM] [ENTRIESREAD entries-read]",
                  "Creates a group that reads on after an ID.")
              .arity(-5)
              .flags(WRITE, DENYOOM)
              .key(2, KeyUse.EXTEND)
              .handledBy(handler(GroupCommands::create)),
          STREAM
              .command(
                  "XGROUP|SETID key group (id | $) [ENTRIESREAD entries-read]",
                  "Makes a group read on after an ID.")
              .arity(-5)
              .flags(WRITE)
              .key(2, KeyUse.UPDATE)
              .handledBy(handler(GroupCommands::setId)),
          STREAM
              .command("XGROUP|DESTROY key group", "Removes a group and its pending entries.")
              .arity(4)
              .flags(WRITE)
              .key(2, KeyUse.REMOVE_PART)
              .handledBy(handler(GroupCommands::destroy)),
          STREAM
              .command("XGROUP|CREATECONSUMER key group consumer", "Adds a consumer to a group.")
              .arity(5)
              .flags(WRITE, DENYOOM)
              .key(2, KeyUse.EXTEND)
              .handledBy(handler(GroupCommands::createConsumer)),
          STREAM
              .command(
                  "XGROUP|DELCONSUMER key group consumer",
                  "Removes a consumer and its pending entries, and returns how many those were.")
              .arity(5)
              .flags(WRITE)
              .key(2, KeyUse.REMOVE_PART)
              .handledBy(handler(GroupCommands::deleteConsumer)));

  private static final int FIRST_OPTION = 5;

  private GroupCommands() {}

  private static void create(Streams streams, Request arguments, Reply reply) {
    boolean mayCreateStream = false;
    long entriesRead = Progress.UNKNOWN;
    for (int i = FIRST_OPTION; i < arguments.count(); i++) {
      if (arguments.is(i, "mkstream")) {
        mayCreateStream = true;
      } else {
        entriesRead = entriesReadAt(arguments, i++);
      }
    }
    StreamValue stream = mayCreateStream ? streams.write(2) : existingStream(streams);
    if (arguments.count() > FIRST_OPTION + 3) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    StreamId id =
        Ids.isSymbol(arguments, 4, '$') ? stream.lastId() : Ids.parse(arguments, 4, streams.id);
    if (streams.group.find(arguments.slice(3))) {
      throw new ErrorReply("BUSYGROUP Consumer Group name already exists");
    }
    streams.group.create(arguments.slice(3), id, atMostAdded(entriesRead, stream));
    reply.ok();
  }

  private static void setId(Streams streams, Request arguments, Reply reply) {
    long entriesRead = Progress.UNKNOWN;
    for (int i = FIRST_OPTION; i < arguments.count(); i += 2) {
      entriesRead = entriesReadAt(arguments, i);
    }
    ConsumerGroup group = existingGroup(streams, arguments);
    if (arguments.count() > FIRST_OPTION + 2) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    StreamId id =
        Ids.isSymbol(arguments, 4, '$')
            ? streams.stream.lastId()
            : Ids.parseBound(arguments, 4, 0, streams.id);
    group.moveTo(id, atMostAdded(entriesRead, streams.stream), Cause.XGROUP_SETID);
    reply.ok();
  }

  private static void destroy(Streams streams, Request arguments, Reply reply) {
    existingStream(streams);
    boolean exists = streams.group.find(arguments.slice(3));
    if (exists) {
      streams.group.destroy();
    }
    reply.flag(exists);
  }

  private static void createConsumer(Streams streams, Request arguments, Reply reply) {
    existingGroup(streams, arguments);
    boolean isNew = !streams.consumer.find(arguments.slice(4));
    if (isNew) {
      streams.consumer.create(arguments.slice(4), streams.call.nowMillis(), StreamConsumer.NEVER);
    }
    reply.flag(isNew);
  }

  private static void deleteConsumer(Streams streams, Request arguments, Reply reply) {
    existingGroup(streams, arguments);
    reply.integer(streams.consumer.find(arguments.slice(4)) ? streams.consumer.delete() : 0);
  }

  private static long entriesReadAt(Request arguments, int index) {
    if (!arguments.isFollowed(index, "entriesread")) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    long entriesRead = arguments.integer(index + 1);
    if (entriesRead < Progress.UNKNOWN) {
      throw new ErrorReply("ERR value for ENTRIESREAD must be positive or -1");
    }
    return entriesRead;
  }

  private static long atMostAdded(long entriesRead, StreamValue stream) {
    boolean isTooMany =
        entriesRead != Progress.UNKNOWN
            && Long.compareUnsigned(entriesRead, stream.entriesAdded()) > 0;
    return isTooMany ? stream.entriesAdded() : entriesRead;
  }

  private static StreamValue existingStream(Streams streams) {
    if (!streams.write(2).exists()) {
      throw new ErrorReply(
          "ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you may want"
              + " to use the MKSTREAM option to create an empty stream automatically.");
    }
    return streams.stream;
  }

  private static ConsumerGroup existingGroup(Streams streams, Request arguments) {
    existingStream(streams);
    if (!streams.group.find(arguments.slice(3))) {
      throw Errors.noGroup(arguments);
    }
    return streams.group;
  }
}
