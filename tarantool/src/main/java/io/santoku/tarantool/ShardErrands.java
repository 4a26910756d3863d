package io.santoku.tarantool;

import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.WriteRefusals;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.network.routing.ShardCalls;
import io.santoku.network.routing.Undelivered;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.app.Procedures;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/// Runs the requests of other stores' applications, in the application of the store that they are
/// for. Each is a session of its own.
///
///     | purpose: u8 | identity | packet |
final class ShardErrands implements ShardCalls.Handler {
  enum Purpose {
    /// A CALL or a data request, as a client would send it.
    REQUEST,

    /// A CALL whose arguments are those of [Procedures#command].
    COMMAND,

    /// A CALL whose name is that of a user who [needs an id][Login#enrolment].
    ENROLMENT
  }

  private final IntFunction<Services> stores;

  /// Below zero, where no connection's is.
  private final AtomicLong sessionIds = new AtomicLong();

  /// `stores` throws [Undelivered] for one that cannot serve.
  ShardErrands(IntFunction<Services> stores) {
    this.stores = stores;
  }

  @Override
  public CompletableFuture<byte[]> answer(int shard, byte[] message) {
    var reader = new MessageReader(message, 1);
    Identity identity = Identity.read(reader);
    Request request = new RequestParser().parse(message, reader.position());
    try {
      Services services = stores.apply(shard);
      Caller caller = identity.asCaller(sessionIds.decrementAndGet(), services.network().users());
      return new Errand(services, caller, request).start(Purpose.values()[message[0]]);
    } catch (Undelivered why) {
      return CompletableFuture.failedFuture(why);
    }
  }

  private static final class Errand implements Procedures.Completion {
    private final Services services;
    private final Store store;
    private final Caller caller;
    private final Request request;
    private final CompletableFuture<byte[]> reply = new CompletableFuture<>();

    Errand(Services services, Caller caller, Request request) {
      this.services = services;
      this.store = services.catalog().store();
      this.caller = caller;
      this.request = request;
    }

    CompletableFuture<byte[]> start(Purpose purpose) {
      Procedures procedures = services.procedures();
      if (request.fault != null) {
        failed(request.fault, 0);
      } else if (purpose == Purpose.COMMAND) {
        procedures.command(caller, request.tuple, this);
      } else if (purpose == Purpose.ENROLMENT) {
        procedures.run(caller, Login.enrolment(services.privileges(), request.name()), this);
      } else if (request.type == RequestType.CALL) {
        procedures.call(caller, request.name(), request.tuple, this);
      } else if (request.writes()) {
        procedures.run(caller, this::useSpace, this);
      } else {
        procedures.read(caller, this::useSpace, this);
      }
      return reply;
    }

    @Override
    public void succeeded(byte[] results, long position) {
      finish(new Reply().succeed(0, 0, results), position);
    }

    @Override
    public void failed(BoxException error, long position) {
      finish(new Reply().fail(0, 0, error), position);
    }

    private byte[] useSpace(Spaces spaces) {
      if (store.role() != Role.PRIMARY) {
        reply.completeExceptionally(new Undelivered("the shard's leader has changed", false));
        throw ErrorCode.READONLY.with();
      }
      Space space = spaces.schema().space(request.spaceId);
      if (request.writes()) {
        spaces.access().checkWrite(space);
        WriteRefusals.checkDisk(store);
        if (request.type != RequestType.DELETE
            && spaces.transaction().hasOutgrownLimit(Store.SYSTEM_DATABASE)) {
          throw Admission.outOfMemory(request);
        }
      }
      var out = new MessageWriter();
      DataRequests.run(spaces, space, request, out, services.maxPacketBytes().getAsInt());
      return out.toByteArray();
    }

    private void finish(Reply outcome, long position) {
      if (!caller.isApplication()) {
        services.procedures().sessionClosed(caller);
      }
      // A function that ends on a follower may have read what was no longer current.
      boolean hasLed = store.role() == Role.PRIMARY || request.type != RequestType.CALL;
      Journal journal = Objects.requireNonNull(store.journal());
      journal.whenSafe(
          position,
          () -> {
            if (hasLed && !journal.isInDoubt(position)) {
              reply.complete(outcome.toByteArray());
            } else {
              reply.completeExceptionally(new Undelivered("the shard's leader has changed", true));
            }
          });
    }
  }
}
