package io.santoku.redis.feed;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.ALLOW_BUSY;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.NO_ASYNC_LOADING;
import static io.santoku.redis.command.Flag.NO_MULTI;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.ReplicaTerms;
import io.santoku.redis.command.Replication;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// What a replica says to its primary.
public final class FeedCommands {
  public static final List<Command> ALL =
      List.of(
          SERVER
              .command("SYNC", "Sends a snapshot, and then every write.")
              .arity(1)
              .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING, NO_MULTI)
              .handledBy((call, arguments, _) -> feed(call, arguments, null, 0)),
          SERVER
              .command("PSYNC replicationid offset", "Sends the writes that a replica has missed.")
              .arity(-3)
              .flags(ADMIN, NOSCRIPT, NO_ASYNC_LOADING, NO_MULTI)
              .handledBy(FeedCommands::resume),
          SERVER
              .command("REPLCONF [option value...]", "Describes a replica, or how far it is.")
              .arity(-1)
              .flags(ADMIN, NOSCRIPT, LOADING, STALE, ALLOW_BUSY)
              .handledBy(FeedCommands::configure));

  private static final Pattern HOST = Pattern.compile("[\\w.:%-]{1,255}");

  /// Valkey 9 or later. Redis does not tell its version.
  private static final Pattern WITH_VALKEY_FORMS = Pattern.compile("(9|[1-9][0-9]+)\\..*");

  private FeedCommands() {}

  private static void resume(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 3 && arguments.is(3, "failover")) {
      throw new ErrorReply("ERR PSYNC FAILOVER is not supported");
    }
    // A replica names the first byte that it lacks, counting from one.
    feed(call, arguments, arguments.excerpt(1), arguments.integer(2) - 1);
  }

  private static void feed(Call call, Request arguments, @Nullable String id, long offset) {
    call.refuseInCluster(
        "ERR SYNC and PSYNC are not allowed in cluster mode: a node's shards have no common log");
    Client client = call.client();
    ServerState server = call.server();
    if (call.isNested()) {
      throw new ErrorReply("ERR Command not allowed inside a transaction");
    } else if (client.isReplica()) {
      return;
    }
    if (!call.mayReadAnyKey(arguments)) {
      call.log(new Denial(Denial.Reason.KEY, client.user().name(), "*"), Denial.Context.TOPLEVEL);
      throw new ErrorReply("NOPERM A replica's user must be allowed to read every key");
    }
    Replication.Primary primary = server.replication().primary();
    if (primary != null && primary.link() != Replication.Link.CONNECTED) {
      throw new ErrorReply("NOMASTERLINK Can't SYNC while not connected with my master");
    }
    termsOf(client);
    server.replication().part(Feeds.class).add(client, id, offset);
  }

  private static void configure(Call call, Request arguments, Reply reply) {
    if (arguments.count() % 2 == 0) {
      throw ErrorReply.syntax();
    }
    for (int i = 1; i < arguments.count(); i += 2) {
      if (arguments.is(i, "ack") || arguments.is(i, "getack")) {
        acknowledge(call, arguments, i);
        if (!call.isNested()) {
          return; // Neither has a reply, but EXEC needs one.
        }
      } else if (!call.client().isReplica()) {
        set(termsOf(call.client()), arguments, i);
      }
    }
    reply.ok();
  }

  private static void acknowledge(Call call, Request arguments, int index) {
    if (arguments.is(index, "ack") && arguments.isInteger(index + 1)) {
      boolean hasSynced =
          arguments.count() > index + 3
              && arguments.is(index + 2, "fack")
              && arguments.isInteger(index + 3);
      call.server()
          .replication()
          .part(Feeds.class)
          .acknowledge(
              call.client(),
              arguments.integer(index + 1),
              hasSynced ? arguments.integer(index + 3) : -1);
    }
  }

  private static void set(ReplicaTerms terms, Request arguments, int index) {
    String value = arguments.excerpt(index + 1, 256);
    switch (arguments.excerpt(index).toLowerCase(Locale.ROOT)) {
      case "listening-port" -> terms.port = (int) between(arguments, index + 1, 65_535);
      case "ip-address" -> {
        if (!HOST.matcher(value).matches()) {
          throw new ErrorReply("ERR REPLCONF ip-address is not a host name or an address");
        }
        terms.host = value;
      }
      case "capa" -> terms.followsIds |= value.equalsIgnoreCase("psync2");
      case "version" -> terms.readsValkeyForms = WITH_VALKEY_FORMS.matcher(value).matches();
      case "rdb-only" -> terms.wantsOnlySnapshot = between(arguments, index + 1, 1) == 1;
      case "rdb-filter-only" -> {
        if (!value.isEmpty() && !value.equalsIgnoreCase("functions")) {
          throw new ErrorReply("ERR Unsupported rdb-filter-only option: " + value);
        }
        terms.wantsKeys = false;
        terms.wantsLibraries = !value.isEmpty();
        terms.wantsOnlySnapshot = true;
      }
      default ->
          throw new ErrorReply("ERR Unrecognized REPLCONF option: " + arguments.excerpt(index));
    }
  }

  private static long between(Request arguments, int index, long highest) {
    long number = arguments.integer(index);
    if (number < 0 || number > highest) {
      throw new ErrorReply("ERR value is out of range, value must between 0 and " + highest);
    }
    return number;
  }

  private static ReplicaTerms termsOf(Client client) {
    ReplicaTerms terms = client.replicaTerms;
    if (terms == null) {
      terms = new ReplicaTerms();
      client.replicaTerms = terms;
    }
    return terms;
  }
}
