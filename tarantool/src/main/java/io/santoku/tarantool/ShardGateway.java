package io.santoku.tarantool;

import io.santoku.engine.Store;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.shard.Shard;
import io.santoku.engine.tuple.ByteBuilder;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.Messages;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Session;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.Routing;
import io.santoku.network.routing.Standing;
import io.santoku.network.routing.Undelivered;
import io.santoku.tarantool.ShardErrands.Purpose;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.box.Shards;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/// Joins a node's Tarantool doors to those of the rest of its cluster. Thread-safe.
///
/// Clients' requests travel through a [Forwarder], from their [Router] to a session on the shard's
/// leader. An application has no connection, so its requests are [ShardCalls], which [ShardErrands]
/// answers.
public final class ShardGateway implements Shards {
  private static final String PROTOCOL = "tarantool";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Routing routing;
  private final Store home;
  private final IntSupplier maxPacketBytes;
  private final Map<Integer, TarantoolDoor> doors = new ConcurrentHashMap<>();
  private volatile int shardCount;

  public ShardGateway(Routing routing, Store home, IntSupplier maxPacketBytes) {
    this.routing = routing;
    this.home = home;
    this.maxPacketBytes = maxPacketBytes;
    routing.forwarders().serve(PROTOCOL, new Sessions());
    routing.calls().handle(PROTOCOL, new ShardErrands(shard -> doorOf(shard).services()));
  }

  /// Lets other nodes, and this one, reach a shard's door.
  public void add(int shard, TarantoolDoor door) {
    doors.put(shard, door);
  }

  /// Likewise for the home store's. Returns the door for the port.
  public Door addHome(TarantoolDoor door) {
    TarantoolDoor front = door.routingThrough(this);
    doors.put(Shard.HOME, front);
    return front;
  }

  @Override
  public int count() {
    if (shardCount == 0) {
      shardCount = routing.cluster().topology().shards().size();
    }
    return shardCount;
  }

  @Override
  public Access accessFor(Caller caller, int userId) {
    caller.checkUserExists();
    Identity identity = Identity.of(caller, userId);
    return new ApplicationAccess(
        spacesThrough(linkFor(identity, Purpose.REQUEST)),
        linkFor(identity, Purpose.COMMAND),
        count());
  }

  Forwarder open(Connection client, Supplier<byte[]> identity) {
    return routing.forwarders().open(client, PROTOCOL, identity);
  }

  ShardedSpaces spacesThrough(ShardLink link) {
    if (count() == 0) {
      throw ErrorCode.LOADING.with();
    }
    return new ShardedSpaces(link, count(), maxPacketBytes.getAsInt());
  }

  boolean leadsHome() {
    return routing.cluster().standing(Shard.HOME) == Standing.LEADS;
  }

  /// Gives whether this node has every change of the schema that was acknowledged before.
  CompletableFuture<Boolean> whenHomeIsCurrent() {
    var isCurrent = new CompletableFuture<Boolean>();
    Objects.requireNonNull(home.journal()).whenCurrent(isCurrent::complete);
    return isCurrent;
  }

  /// Has the home store's leader give an id to a user that only the ACL knows, as a tuple.
  CompletableFuture<byte[]> enrol(Caller asker, String name) {
    return linkFor(Identity.of(asker, asker.userId()), Purpose.ENROLMENT)
        .ask(Shard.HOME, Request.call(name.getBytes(StandardCharsets.UTF_8), Messages.tuple()))
        .thenCompose(id -> whenHomeIsCurrent().thenApply(_ -> id));
  }

  private ShardLink linkFor(Identity identity, Purpose purpose) {
    return (shard, request) -> {
      var message = new ByteBuilder();
      message.append(purpose.ordinal());
      message.append(identity.toBytes());
      message.append(RequestWriter.packetOf(request, 0));
      return routing
          .calls()
          .call(shard, PROTOCOL, message.toByteArray(), !request.writes(), PATIENCE)
          .handle((reply, failure) -> {
            if (failure == null) {
              return Reply.resultsOf(reply);
            }
            Throwable cause = Failures.unwrap(failure);
            throw cause instanceof Undelivered why
                ? ShardLink.errorOf(why, request)
                : ShardLink.errorOf(cause);
          });
    };
  }

  private TarantoolDoor doorOf(int shard) {
    TarantoolDoor door = doors.get(shard);
    if (door == null) {
      throw new Undelivered("its leader's application has not started", false);
    }
    return door;
  }

  private final class Sessions implements Forwarder.Destination, Forwarder.Matching {
    @Override
    public Session open(int shard, Connection connection, byte[] introduction) {
      return doorOf(shard).openFor(Identity.read(new MessageReader(introduction)), connection);
    }

    @Override
    public Forwarder.Matching matching() {
      return this;
    }

    @Override
    public long idOfRequest(byte[] request) {
      return RequestWriter.syncOf(request);
    }

    @Override
    public int lengthOfReply(byte[] bytes, int offset, int available) {
      return Reply.lengthOf(bytes, offset, available);
    }

    @Override
    public long idOfReply(byte[] reply) {
      return Reply.syncOf(reply);
    }
  }
}
