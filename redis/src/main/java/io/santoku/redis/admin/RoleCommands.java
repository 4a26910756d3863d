package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.BLOCKING;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.CONNECTION;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.engine.durability.Persistence;
import io.santoku.network.routing.Routing;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Category;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.Replication;
import io.santoku.redis.command.Replication.Follower;
import io.santoku.redis.command.Replication.Link;
import io.santoku.redis.command.Replication.Primary;
import io.santoku.redis.command.Timeouts;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;

/// What clients ask about a server's [Replication], and how they wait for it and for the disk.
final class RoleCommands {
  static final List<Command> ALL =
      List.of(
          SERVER
              .command("ROLE", "Says whom this server follows, or who follows it.")
              .arity(1)
              .flags(NOSCRIPT, LOADING, STALE, FAST)
              .categories(Category.ADMIN, Category.DANGEROUS)
              .handledBy(RoleCommands::role),
          CONNECTION
              .command(
                  "WAIT numreplicas timeout", "Waits until replicas have this client's writes.")
              .arity(3)
              .flags(BLOCKING)
              .handledBy(RoleCommands::waitForReplicas),
          CONNECTION
              .command(
                  "WAITAOF numlocal numreplicas timeout",
                  "Waits until this client's writes are synced to the disk.")
              .arity(4)
              .flags(BLOCKING)
              .handledBy(RoleCommands::waitForSync));

  private RoleCommands() {}

  /// The section of `INFO`.
  static void describe(Replication replication, BiConsumer<String, Object> field) {
    Primary primary = replication.primary();
    field.accept("role", primary == null ? "master" : "slave");
    if (primary != null) {
      field.accept("master_host", primary.host());
      field.accept("master_port", primary.port());
      field.accept("master_link_status", primary.link() == Link.CONNECTED ? "up" : "down");
      field.accept("master_sync_in_progress", primary.link() == Link.SYNC ? 1 : 0);
      field.accept("slave_repl_offset", primary.offset());
      field.accept("slave_read_only", 1);
    }
    List<Follower> followers = replication.followers();
    field.accept("connected_slaves", followers.size());
    for (int i = 0; i < followers.size(); i++) {
      Follower follower = followers.get(i);
      field.accept(
          "slave" + i,
          ("ip=" + follower.host() + ",port=" + follower.port())
              + (",state=" + (follower.isOnline() ? "online" : "send_bulk"))
              + (",offset=" + follower.offset() + ",lag=" + follower.lagSeconds()));
    }
    field.accept("master_repl_offset", primary == null ? replication.offset() : primary.offset());
    replication.describe(field);
  }

  private static void role(Call call, Request arguments, Reply reply) {
    Replication replication = call.server().replication();
    Primary primary = replication.primary();
    if (primary != null) {
      reply.array(5);
      reply.bulk("slave");
      reply.bulk(primary.host());
      reply.integer(primary.port());
      reply.bulk(primary.link().name().toLowerCase(Locale.ROOT));
      reply.integer(primary.link() == Link.CONNECTED ? primary.offset() : -1);
      return;
    }
    List<Follower> online = replication.followers().stream().filter(Follower::isOnline).toList();
    reply.array(3);
    reply.bulk("master");
    reply.integer(replication.offset());
    reply.array(online.size());
    for (Follower follower : online) {
      reply.array(3);
      reply.bulk(follower.host());
      reply.bulk(Integer.toString(follower.port()));
      reply.bulk(Long.toString(follower.offset()));
    }
  }

  private static void waitForReplicas(Call call, Request arguments, Reply reply) {
    if (call.server().replication().primary() != null) {
      throw new ErrorReply(
          "ERR WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a replica is configured to be writable (which is not the default) writes to replicas are just local and are not propagated.");
    }
    long wanted = arguments.integer(1);
    long timeoutMillis = Timeouts.fromMillis(arguments, 2, call.nowMillis());
    if (call.server().isInCluster()) {
      reply.integer(followersInMajority(call));
      return;
    }
    var event = new CompletableFuture<Void>();
    AtomicInteger holders = countHolders(call, wanted, false, event);
    if (event.isDone()) {
      reply.integer(holders.get());
    } else {
      call.await(
          Awaited.blocking(
              event, timeoutMillis == 0, timeoutMillis, (_, late) -> late.integer(holders.get())));
    }
  }

  private static void waitForSync(Call call, Request arguments, Reply reply) {
    long local = arguments.integer(1);
    if (local != 0 && local != 1) {
      throw new ErrorReply("ERR value is out of range, value must between 0 and 1");
    }
    long wanted = Counts.notNegative(arguments, 2);
    long timeoutMillis = Timeouts.fromMillis(arguments, 3, call.nowMillis());
    Persistence durability = call.server().durability();
    if (call.server().isInCluster()) {
      replySynced(!hasUnplacedWrites(call), followersInMajority(call), reply);
      return;
    } else if (call.server().replication().primary() != null) {
      throw new ErrorReply(
          "ERR WAITAOF cannot be used with replica instances. Please also note that writes to replicas are just local and are not propagated.");
    } else if (local == 1 && !durability.policy().logged()) {
      throw new ErrorReply(
          "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.");
    }
    long position = call.client().connection.outbox().dependency();
    var copied = new CompletableFuture<Void>();
    AtomicInteger holders = countHolders(call, wanted, true, copied);
    if (call.isNested()) {
      replySynced(!hasUnplacedWrites(call) && durability.isSynced(position), holders.get(), reply);
      return;
    }
    CompletableFuture<Void> synced =
        local == 1 ? durability.sync(position) : CompletableFuture.completedFuture(null);
    CompletableFuture<Void> event = CompletableFuture.allOf(synced, copied);
    var _ =
        event.whenComplete((_, _) -> {
          synced.complete(null);
          copied.complete(null);
        });
    call.await(
        Awaited.blocking(
            event,
            wanted > 0 && timeoutMillis == 0,
            timeoutMillis,
            (_, late) -> replySynced(durability.isSynced(position), holders.get(), late)));
  }

  /// Completes `enough` when they are as many as wanted, or at once for a command that cannot wait.
  private static AtomicInteger countHolders(
      Call call, long wanted, boolean isSynced, CompletableFuture<Void> enough) {
    var holders = new AtomicInteger();
    IntConsumer count =
        latest -> {
          holders.set(latest);
          if (latest >= wanted && wanted > 0) {
            enough.complete(null);
          }
        };
    if (!hasUnplacedWrites(call)) {
      long position = call.client().connection.outbox().dependency();
      call.server().replication().countHolders(position, isSynced, count, enough);
    }
    if (wanted <= 0 || call.isNested()) {
      enough.complete(null);
    }
    return holders;
  }

  /// In a cluster the reply follows those to the client's writes, which a majority of their shards'
  /// voters has synced by then. Nothing is known of the other voters, so there is no more to wait
  /// for.
  private static int followersInMajority(Call call) {
    Routing routing = Objects.requireNonNull(call.server().host().routing());
    return hasUnplacedWrites(call)
        ? 0
        : routing.cluster().topology().shards().stream()
            .mapToInt(copies -> (copies.followers().size() + (copies.leader() == null ? 0 : 1)) / 2)
            .min()
            .orElse(0);
  }

  /// The running transaction's own writes have no position yet.
  private static boolean hasUnplacedWrites(Call call) {
    return call.isNested() && call.transaction().hasChanges();
  }

  private static void replySynced(boolean synced, int holders, Reply reply) {
    reply.array(2);
    reply.flag(synced);
    reply.integer(holders);
  }
}
