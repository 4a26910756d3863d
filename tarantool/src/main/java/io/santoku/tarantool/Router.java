package io.santoku.tarantool;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.BoxException;
import io.santoku.network.Connection;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.Undelivered;
import io.santoku.tarantool.access.Rights;
import io.santoku.tarantool.app.Caller;
import java.util.concurrent.CompletableFuture;

/// Sends one client's requests to the shards of a cluster, and passes their replies on as if the
/// home store had made them. What it does not [take][#takes] is that store's to answer.
///
/// Requests for one shard start in order. Beyond that, a request waits for those before it only
/// where it could otherwise change their meaning, or they its own.
///
/// Like the [Dispatcher]'s, its methods return false if they have parked the connection.
final class Router implements ShardLink, AutoCloseable {
  /// Each holds pages from every shard.
  private static final int MAX_SCATTERS = 16;

  private final Services services;
  private final ShardGateway shards;
  private final TarantoolSession session;
  private final Connection connection;
  private final Forwarder forwarder;

  private Caller introduced;

  /// Shards see its own, since a client's need not differ.
  private long lastSync;

  private int unanswered;
  private int scatters;
  private int mergedSelects;
  private int schemaChanges;
  private boolean isWaiting;
  private boolean isClosed;

  /// That of the home store's leader, when this node last caught up with it.
  private long leadersVersion = Long.MIN_VALUE;

  Router(Services services, ShardGateway shards, TarantoolSession session) {
    this.services = services;
    this.shards = shards;
    this.session = session;
    this.connection = session.connection;
    this.introduced = session.login.caller();
    this.forwarder =
        shards.open(connection, () -> Identity.of(introduced, introduced.userId()).toBytes());
  }

  boolean isIdle() {
    return unanswered == 0;
  }

  /// A node that is behind with the schema catches up before it refuses a request. One that it lets
  /// pass need not wait for that, as its shard has the last word.
  boolean isReadyFor(Request request, Admission admission) {
    boolean mustNotOvertake =
        request.type == RequestType.AUTH || request.type == RequestType.EXECUTE;
    if (schemaChanges > 0 || (mustNotOvertake && unanswered > 0)) {
      return awaitReply();
    }
    return switch (request.type) {
      case PING, NOP, ID -> true;
      case SELECT, INSERT, REPLACE, UPDATE, UPSERT, DELETE, CALL ->
          isKnownToPass(request) || admission.catchUp(session, request);
      case CALL_16, EVAL, EXECUTE, PREPARE, AUTH -> admission.catchUp(session, request);
    };
  }

  boolean takes(Request request, Schema schema, Rights rights) {
    return switch (request.type) {
      // The home store's SQL finds its own way to the shards.
      case PING, NOP, ID, AUTH, EXECUTE, PREPARE -> false;
      case SELECT, INSERT, REPLACE, UPDATE, UPSERT, DELETE -> {
        Space space = schema.find(request.spaceId);
        yield space != null && (request.writes() || !space.isSystem());
      }
      case CALL, CALL_16, EVAL ->
          mergedSelects > 0 || !shards.leadsHome() || ClusterCall.of(request, rights) != null;
    };
  }

  @SuppressWarnings("ReferenceEquality")
  boolean route(Request request, Schema schema, Rights rights) {
    // A select's later pages must not show what the client has written since.
    if (request.writes() && mergedSelects > 0) {
      return awaitReply();
    } else if (!forwarder.hasRoom()) {
      return false;
    }
    if (introduced != session.login.caller()) {
      introduced = session.login.caller();
      forwarder.reintroduce();
    }
    return switch (request.type) {
      case CALL, CALL_16, EVAL -> call(request, rights);
      default -> useSpace(request, schema.space(request.spaceId), rights);
    };
  }

  /// Its future ends on the client's event loop.
  @Override
  public CompletableFuture<byte[]> ask(int shard, Request request) {
    return send(shard, request).thenApply(Reply::resultsOf);
  }

  /// Has a shard answer a request, and passes the reply on.
  CompletableFuture<Void> forward(int shard, Request request) {
    return answer(request, send(shard, request));
  }

  @Override
  public void close() {
    isClosed = true;
    forwarder.close();
  }

  private boolean isKnownToPass(Request request) {
    Schema schema = services.catalog().schema();
    Rights rights = session.rightsUnder(schema);
    if (rights == null
        || (request.schemaVersion != 0 && request.schemaVersion != schema.version())) {
      return false;
    }
    try {
      if (request.type == RequestType.CALL) {
        ClusterCall named = ClusterCall.of(request, rights);
        if (named != null) {
          named.check(rights);
        }
        return named != null;
      }
      Space space = schema.space(request.spaceId);
      check(request, space, rights);
      space.index(request.indexId);
      return !space.isSystem();
    } catch (BoxException _) {
      return false;
    }
  }

  private static void check(Request request, Space space, Rights rights) {
    if (request.writes()) {
      rights.checkWrite(space);
    } else {
      rights.checkRead(space);
    }
  }

  private boolean useSpace(Request request, Space space, Rights rights) {
    check(request, space, rights);
    request.inquiry = null;
    if (space.isSystem()) {
      schemaChanges++;
      var _ = forward(Shard.HOME, request).thenRun(() -> schemaChanges--);
      return true;
    }
    ShardedSpaces spaces = shards.spacesThrough(this);
    int owner = spaces.ownerOf(space, request);
    if (ShardedSpaces.isOneShard(owner)) {
      request.inquiry = Inquiry.of(Inquiry.Kind.TUPLES, space, request.indexId);
      var _ = forward(owner, request);
      return true;
    } else if (scatters >= MAX_SCATTERS) {
      return awaitReply();
    }
    CompletableFuture<byte[]> tuples = spaces.run(space, request, Inquiry.Kind.TUPLES);
    mergedSelects++;
    var _ = gather(request, tuples).thenRun(() -> mergedSelects--);
    return true;
  }

  private boolean call(Request request, Rights rights) {
    ClusterCall named = ClusterCall.of(request, rights);
    if (named == null) {
      request.checkRightToRun(rights);
      var _ = forward(Shard.HOME, request);
      return true;
    }
    named.check(rights);
    ShardedSpaces spaces = shards.spacesThrough(this);
    byte[] key = named.key();
    byte[] reducer = named.reducer();
    if (key != null) {
      named.call().type = request.type;
      var _ = answer(request, send(spaces.ownerOf(key), named.call()));
      return true;
    } else if (scatters >= MAX_SCATTERS) {
      return awaitReply();
    }
    CompletableFuture<byte[]> mapped = spaces.callEverywhere(named.call());
    var _ =
        gather(
            request, reducer == null ? mapped : mapped.thenCompose(list -> reduce(reducer, list)));
    return true;
  }

  private CompletableFuture<byte[]> reduce(byte[] reducer, byte[] list) {
    return ask(Shard.HOME, Request.call(reducer, list))
        .exceptionally(failure -> {
          throw ShardLink.ofOneStep(ShardLink.errorOf(failure));
        });
  }

  private CompletableFuture<Void> gather(Request request, CompletableFuture<byte[]> results) {
    scatters++;
    return answer(request, results.thenApply(all -> new Reply().succeed(0, 0, all).toByteArray()))
        .thenRun(() -> scatters--);
  }

  private CompletableFuture<Void> answer(Request request, CompletableFuture<byte[]> reply) {
    long sync = request.sync;
    unanswered++;
    return reply
        .exceptionally(failure -> new Reply().fail(0, 0, ShardLink.errorOf(failure)).toByteArray())
        .thenAccept(packet -> deliver(packet, sync));
  }

  private void deliver(byte[] reply, long sync) {
    unanswered--;
    if (isClosed) {
      return;
    }
    Reply.readdress(reply, sync, services.catalog().schema().version());
    try {
      connection.outbox().write(reply);
    } catch (MemoryExhaustedException _) {
      connection.kill();
    }
    if (isWaiting) {
      isWaiting = false;
      connection.wake();
    }
  }

  private CompletableFuture<byte[]> send(int shard, Request request) {
    var reply = new CompletableFuture<byte[]>();
    forwarder.send(
        shard,
        RequestWriter.packetOf(request, ++lastSync),
        !request.writes(),
        new Forwarder.Outcome() {
          @Override
          public void answered(byte[] packet) {
            if (shard == Shard.HOME && Reply.schemaVersionOf(packet) != leadersVersion) {
              catchUp(Reply.schemaVersionOf(packet), () -> reply.complete(packet));
            } else {
              reply.complete(packet);
            }
          }

          @Override
          public void failed(Undelivered why) {
            reply.completeExceptionally(ShardLink.errorOf(why, request));
          }
        });
    return reply;
  }

  /// A connector reloads the schema when a reply has a new version, so a reply to what has changed
  /// the schema must not leave before this node has the change.
  private void catchUp(int version, Runnable then) {
    var _ =
        shards
            .whenHomeIsCurrent()
            .thenAccept(isCurrent -> {
              Runnable resume =
                  () -> {
                    leadersVersion = isCurrent ? version : leadersVersion;
                    then.run();
                    connection.wake();
                  };
              var _ = connection.schedule(resume, 0);
            });
  }

  private boolean awaitReply() {
    isWaiting = true;
    connection.park(true);
    return false;
  }
}
