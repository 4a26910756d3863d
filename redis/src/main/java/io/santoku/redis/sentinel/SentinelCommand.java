package io.santoku.redis.sentinel;

import io.santoku.network.Connection;
import io.santoku.network.Guest;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// `SENTINEL`, for one client.
final class SentinelCommand {
  /// Less than the two seconds that clients commonly allow.
  private static final long MAX_NANOS_FOR_ELECTION = TimeUnit.MILLISECONDS.toNanos(1500);

  private static final long POLL_MILLIS = 10;
  private static final List<String> HELP =
      List.of(
          "SENTINEL <subcommand> [<arg> ...]. Subcommands are:",
          "GET-MASTER-ADDR-BY-NAME <master-name>",
          "    The leader's host and port, or nil if there is none.",
          "MASTER <master-name> | MASTERS",
          "    Describes the leader.",
          "REPLICAS <master-name> | SENTINELS <master-name>",
          "    Describes the followers, or the other nodes' Sentinel ports.",
          "CKQUORUM <master-name>",
          "    Whether a majority of the voters can be reached.",
          "FAILOVER <master-name>",
          "    Has the leader hand over. It needs the right to run FAILOVER.",
          "MYID",
          "    This node's id.");

  private final SentinelDoor door;
  private final Connection connection;
  private final Guest guest;
  private final Reply reply;

  // Of the request that is parked.
  private @Nullable Long askedNanos;
  private @Nullable CompletableFuture<String> failover;

  SentinelCommand(SentinelDoor door, Connection connection, Guest guest, Reply reply) {
    this.door = door;
    this.connection = connection;
    this.guest = guest;
    this.reply = reply;
  }

  /// Returns false if it has parked the connection, to be offered the request again.
  boolean run(Request request) {
    String verb = request.text(1).toLowerCase(Locale.ROOT);
    Topology topology = door.topology();
    var description = new Description(door.host, topology, reply, !guest.mustLogIn());
    switch (verb) {
      case "get-master-addr-by-name" -> {
        return findMaster(namesOurSet(request, verb), topology);
      }
      case "failover" -> {
        requireOurSet(request, verb);
        return failOver();
      }
      case "master", "replicas", "slaves", "sentinels", "ckquorum" -> {
        requireOurSet(request, verb);
        switch (verb) {
          case "master" -> description.master();
          case "sentinels" -> description.sentinels();
          case "ckquorum" -> description.quorum();
          default -> description.replicas();
        }
      }
      case "masters" -> {
        requireCount(request, verb, 2);
        description.masters();
      }
      case "myid" -> {
        requireCount(request, verb, 2);
        reply.bulk(topology.selfId());
      }
      case "help" -> {
        reply.array(HELP.size());
        HELP.forEach(reply::status);
      }
      case "monitor", "remove", "set", "reset", "config", "flushconfig" ->
          throw new ErrorReply(
              "ERR There is no Sentinel to configure: the nodes elect their leader themselves."
                  + " Change the set with RAFT, on the leader's Redis port.");
      default ->
          throw new ErrorReply(
              "ERR unknown subcommand '" + request.excerpt(1) + "'. Try SENTINEL HELP.");
    }
    return true;
  }

  /// It waits out an election, since a client that gets no address may go back to the old one.
  private boolean findMaster(boolean isOurs, Topology topology) {
    Topology.Node master = isOurs ? topology.liveMaster() : null;
    if (isOurs && master == null) {
      askedNanos = askedNanos == null ? System.nanoTime() : askedNanos;
      if (System.nanoTime() - askedNanos < MAX_NANOS_FOR_ELECTION) {
        connection.park(false);
        var _ = connection.schedule(connection::wake, POLL_MILLIS);
        return false;
      }
    }
    askedNanos = null;
    if (master == null) {
      reply.nilArray();
    } else {
      reply.array(2);
      reply.bulk(master.host());
      reply.bulkInteger(master.port());
    }
    return true;
  }

  private boolean failOver() {
    if (failover == null) {
      if (guest.mustLogIn()) {
        throw new ErrorReply("NOAUTH Authentication required.");
      }
      String denial = guest.denial("failover", null);
      if (denial != null) {
        throw new ErrorReply("NOPERM " + denial);
      }
      failover = door.host.beginFailover();
    }
    if (!failover.isDone()) {
      connection.park(false);
      var _ = failover.whenComplete((_, _) -> connection.wake());
      return false;
    }
    String error = failover.join();
    failover = null;
    if (!error.isEmpty()) {
      throw new ErrorReply(error);
    }
    reply.ok();
    return true;
  }

  private void requireOurSet(Request request, String verb) {
    if (!namesOurSet(request, verb)) {
      throw new ErrorReply("ERR No such master with that name");
    }
  }

  private boolean namesOurSet(Request request, String verb) {
    requireCount(request, verb, 3);
    return request.text(2).equals(door.host.masterName());
  }

  private static void requireCount(Request request, String verb, int count) {
    if (request.count() != count) {
      throw ErrorReply.wrongArity("sentinel|" + verb);
    }
  }
}
