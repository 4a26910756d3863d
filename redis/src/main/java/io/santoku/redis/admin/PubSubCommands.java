package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Slice;
import io.santoku.engine.shard.Slots;
import io.santoku.network.text.Glob;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.Group;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Origin;
import io.santoku.redis.command.Trait;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.pubsub.Broker;
import io.santoku.redis.pubsub.Subscriber;
import io.santoku.redis.pubsub.TopicKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/// Publishing and subscribing.
final class PubSubCommands {
  private static final Pattern EVENTS = Pattern.compile("__key(space|event|\\*)");

  static final List<Command> ALL =
      List.of(
          subscribe("SUBSCRIBE channel...", "Listens to channels.", TopicKind.CHANNEL),
          subscribe(
              "PSUBSCRIBE pattern...",
              "Listens to the channels that match patterns.",
              TopicKind.PATTERN),
          subscribe(
              "SSUBSCRIBE shardchannel...", "Listens to shard channels.", TopicKind.SHARD_CHANNEL),
          unsubscribe(
              "UNSUBSCRIBE [channel...]", "Stops listening to channels.", TopicKind.CHANNEL),
          unsubscribe(
              "PUNSUBSCRIBE [pattern...]", "Stops listening to patterns.", TopicKind.PATTERN),
          unsubscribe(
              "SUNSUBSCRIBE [shardchannel...]",
              "Stops listening to shard channels.",
              TopicKind.SHARD_CHANNEL),
          command("PUBLISH channel message", 3, "Sends a message to a channel's listeners.")
              .flags(FAST)
              .channels(1, 1, false)
              .traits(Trait.SOMETIMES_LONG, Trait.REPLICATED)
              .handledBy((call, arguments, reply) -> publish(call, arguments, reply, false)),
          command(
                  "SPUBLISH shardchannel message",
                  3,
                  "Sends a message to a shard channel's listeners.")
              .flags(FAST)
              .key(1, KeyUse.NOT_KEY)
              .channels(1, 1, false)
              .traits(Trait.SOMETIMES_LONG, Trait.REPLICATED)
              .handledBy((call, arguments, reply) -> publish(call, arguments, reply, true)),
          CommandTable.container(Group.PUBSUB, "PUBSUB", "Holds the commands about channels."),
          CommandTable.help(Group.PUBSUB, "PUBSUB"),
          names("CHANNELS", "Lists the channels that have listeners.", TopicKind.CHANNEL),
          names(
              "SHARDCHANNELS",
              "Lists the shard channels that have listeners.",
              TopicKind.SHARD_CHANNEL),
          counts("NUMSUB [channel...]", "Counts the listeners of channels.", TopicKind.CHANNEL),
          counts(
              "SHARDNUMSUB [shardchannel...]",
              "Counts the listeners of shard channels.",
              TopicKind.SHARD_CHANNEL),
          command("PUBSUB|NUMPAT", 2, "Counts the patterns that have listeners.")
              .handledBy((call, _, reply) ->
                  reply.integer(call.server().broker().names(TopicKind.PATTERN).size())));

  private PubSubCommands() {}

  private static CommandBuilder command(String usage, int arity, String summary) {
    return Group.PUBSUB
        .command(usage, summary)
        .arity(arity)
        .flags(Flag.PUBSUB, LOADING, STALE)
        .categories(Category.PUBSUB);
  }

  private static CommandBuilder routed(CommandBuilder command, TopicKind kind) {
    return kind == TopicKind.SHARD_CHANNEL ? command.keys(1, -1, 1, KeyUse.NOT_KEY) : command;
  }

  private static Command subscribe(String usage, String summary, TopicKind kind) {
    return routed(command(usage, -2, summary), kind)
        .flags(DENYOOM, NOSCRIPT)
        .channels(1, -1, kind == TopicKind.PATTERN)
        .traits(Trait.FOR_SUBSCRIBERS)
        .handledBy((call, arguments, _) -> subscribe(call, arguments, kind));
  }

  private static void subscribe(Call call, Request arguments, TopicKind kind) {
    if (kind == TopicKind.SHARD_CHANNEL && call.isNested()) {
      throw new ErrorReply("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client");
    }
    long nameBytes = 0;
    for (int i = 1; i < arguments.count(); i++) {
      nameBytes += arguments.length(i);
      if (call.client().origin == Origin.ROUTED
          && EVENTS.matcher(arguments.excerpt(i)).lookingAt()) {
        throw new ErrorReply(
            "ERR Keyspace notifications are not available on the router port, as each node sends only its own");
      }
    }
    call.server().broker().checkRoom(arguments.count() - 1, nameBytes);
    call.client()
        .changeSubscriptions(subscriber -> {
          for (int i = 1; i < arguments.count(); i++) {
            subscriber.subscribe(kind, arguments.text(i));
          }
        });
    // Whoever has taken a channel away since admission may have missed this subscription.
    KnownCommand known = Objects.requireNonNull(call.server().commands().resolve(arguments));
    if (call.denial(known, arguments, Denial.Context.TOPLEVEL, false) != null) {
      call.client().connection.kill();
    }
  }

  private static Command unsubscribe(String usage, String summary, TopicKind kind) {
    return routed(command(usage, -1, summary), kind)
        .flags(NOSCRIPT)
        // A subscription stays on its node, and is served there, when its shard moves.
        .slotFrom(_ -> Slots.NONE)
        .traits(Trait.FOR_SUBSCRIBERS)
        .handledBy((call, arguments, _) ->
            call.client()
                .changeSubscriptions(subscriber -> unsubscribe(subscriber, arguments, kind)));
  }

  private static void unsubscribe(Subscriber subscriber, Request arguments, TopicKind kind) {
    if (arguments.count() == 1) {
      subscriber.unsubscribeFromAll(kind);
    }
    for (int i = 1; i < arguments.count(); i++) {
      subscriber.unsubscribe(kind, arguments.text(i));
    }
  }

  private static void publish(Call call, Request arguments, Reply reply, boolean isToShard) {
    Broker broker = call.server().broker();
    reply.integer(
        broker.publishEverywhere(
            isToShard, channel(arguments), arguments.slice(2), call.client().connection));
    call.server()
        .replication()
        .published(call.transaction(), arguments.slice(1), arguments.secondSlice(2), isToShard);
  }

  /// A view of its own, as the request has only one.
  private static Slice channel(Request arguments) {
    return new Slice().wrap(arguments.address(1), arguments.length(1));
  }

  private static Command names(String name, String summary, TopicKind kind) {
    return command("PUBSUB|" + name + " [pattern]", -2, summary)
        .handledBy((call, arguments, reply) -> {
          if (arguments.count() > 3) {
            throw ErrorReply.wrongSubcommandUse(arguments);
          }
          var names = new ArrayList<>(call.server().broker().names(kind));
          if (arguments.count() == 3) {
            Glob pattern = Glob.of(arguments.bytes(2));
            names.removeIf(text -> !pattern.matches(text.getBytes(ISO_8859_1), text.length()));
          }
          reply.array(names.size());
          names.forEach(reply::bulk);
        });
  }

  private static Command counts(String usage, String summary, TopicKind kind) {
    return command("PUBSUB|" + usage, -2, summary)
        .handledBy((call, arguments, reply) -> {
          reply.array(2L * (arguments.count() - 2));
          for (int i = 2; i < arguments.count(); i++) {
            reply.bulk(arguments.slice(i));
            reply.integer(call.server().broker().subscriberCount(kind, arguments.text(i)));
          }
        });
  }
}
