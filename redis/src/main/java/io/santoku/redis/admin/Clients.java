package io.santoku.redis.admin;

import io.santoku.engine.Watcher;
import io.santoku.network.Connection;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.pubsub.Subscriber;
import io.santoku.redis.pubsub.TopicKind;
import io.santoku.redis.tracking.Tracker;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The clients of all of a server's doors, as `CLIENT LIST` shows them.
public final class Clients {
  private Clients() {}

  /// Oldest first.
  static List<Client> of(ServerState server) {
    var clients = new ArrayList<Client>();
    for (Connection connection : server.network().connections()) {
      Client client = Client.of(connection);
      if (client != null && !connection.isInner()) {
        clients.add(client);
      }
    }
    return clients;
  }

  /// One line, with Redis's fields in Redis's order, since frameworks parse it. Those about buffers
  /// that do not exist here are zero.
  public static String describe(Client client) {
    Connection connection = client.connection;
    CommandQueue queue = client.queue();
    Watcher watcher = client.watcher();
    Command last = client.lastCommand;
    long input = connection.unprocessedBytes();
    long queued = queue == null ? 0 : queue.bytes();
    long output = connection.unsentBytes();
    return ("id=" + connection.id())
        + (" addr=" + connection.endpoints().remote())
        + (" laddr=" + connection.endpoints().local())
        + (" fd=" + connection.endpoints().descriptor())
        + (" name=" + client.name)
        + (" age=" + connection.timers().ageSeconds())
        + (" idle=" + connection.timers().idleSeconds())
        + (" flags=" + flags(client))
        + (" db=" + client.database)
        + (" sub=" + subscriptions(client, TopicKind.CHANNEL))
        + (" psub=" + subscriptions(client, TopicKind.PATTERN))
        + (" ssub=" + subscriptions(client, TopicKind.SHARD_CHANNEL))
        + (" multi=" + (queue == null ? -1 : queue.size()))
        + (" watch=" + (watcher == null ? 0 : watcher.size()))
        + (" qbuf=" + input + " qbuf-free=0 argv-mem=0")
        + (" multi-mem=" + queued + " rbs=0 rbp=0 obl=0 oll=0")
        + (" omem=" + output)
        + (" tot-mem=" + (input + queued + output))
        + (" events=" + (output > 0 ? "rw" : "r"))
        + (" cmd=" + (last == null ? "NULL" : last.name()))
        + (" user=" + client.user().name())
        + (" redir=" + TrackingCommands.redirectOf(client))
        + (" resp=" + client.reply.version())
        + (" lib-name=" + client.libraryName)
        + (" lib-ver=" + client.libraryVersion)
        + (" io-thread=" + connection.worker().index())
        + (" tot-net-in=" + connection.receivedBytes())
        + (" tot-net-out=" + connection.sentBytes())
        + (" tot-cmds=" + client.commandCount + "\n");
  }

  private static int subscriptions(Client client, TopicKind kind) {
    Subscriber subscriber = client.subscriber();
    return subscriber == null ? 0 : subscriber.count(kind);
  }

  private static String trackingFlags(@Nullable Tracker tracker) {
    return tracker == null
        ? ""
        : "t" + (tracker.isRedirectBroken() ? "R" : "") + (tracker.isBroadcast() ? "B" : "");
  }

  private static String flags(Client client) {
    String flags =
        (client.isMonitoring() ? "O" : "")
            + (client.isReplica() ? "S" : "")
            + (client.subscriber() == null ? "" : "P")
            + (client.queue() == null ? "" : "x")
            + (client.isBlocked() ? "b" : "")
            + trackingFlags(client.tracker())
            + (client.connection.endpoints().isUnixSocket() ? "U" : "")
            + (client.noEvict ? "e" : "")
            + (client.noTouch ? "T" : "");
    return flags.isEmpty() ? "N" : flags;
  }
}
