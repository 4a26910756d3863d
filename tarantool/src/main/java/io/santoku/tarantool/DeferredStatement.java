package io.santoku.tarantool;

import io.santoku.engine.space.KeyAccess;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.network.Connection;
import io.santoku.network.Guest;
import io.santoku.sql.run.ApplicationLane;
import io.santoku.sql.run.Identity;
import io.santoku.sql.run.Job;
import io.santoku.sql.run.Outcome;
import io.santoku.sql.run.PackedParameters;
import io.santoku.sql.run.Parameters;
import io.santoku.sql.run.Requester;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.tarantool.access.Rights;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.app.ProcedureLane;
import io.santoku.tarantool.sql.SqlBodies;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// An EXECUTE or PREPARE that a SQL thread has. Its connection is parked at that request meanwhile,
/// which keeps the client's requests in order.
final class DeferredStatement implements Requester {
  private final Services services;
  private final Connection connection;
  private final Guest guest;
  private final Caller caller;
  private final Reply reply = new Reply();
  private final SqlReply results;
  private final CompletableFuture<Outcome> outcome;

  DeferredStatement(Services services, TarantoolSession session, Request request, String text) {
    this.services = services;
    this.connection = session.connection;
    this.guest = session.guest();
    this.caller = session.login.caller();
    this.results = new SqlReply(reply, services).to(request, caller.sql().session());
    Parameters parameters =
        request.type == RequestType.PREPARE ? null : new PackedParameters(request.tuple);
    this.outcome = services.sql().submit(new Job(this, text, parameters, results));
    var _ = outcome.thenRun(connection::wake);
  }

  /// Writes the reply, or else parks the connection and returns false.
  boolean tryAnswer(Request request) {
    if (!outcome.isDone()) {
      connection.park(false);
      return false;
    }
    connection.dependOn(outcome.resultNow().position());
    int version = services.catalog().schema().version();
    BoxException error = outcome.resultNow().error();
    if (error == null && request.type == RequestType.PREPARE) {
      try {
        SqlBodies.writePrepared(
            results.statement(), caller.sql(), reply.begin(request.sync, version));
      } catch (BoxException tooMany) {
        error = tooMany;
      }
    }
    (error == null ? reply : reply.fail(request.sync, version, error)).writeTo(connection.outbox());
    return true;
  }

  @Override
  public SqlSession session() {
    return caller.sql().session();
  }

  @Override
  public Identity identity() {
    return caller.identity(caller.userId());
  }

  @Override
  public @Nullable SpaceAccess knownAccess(Schema schema) {
    Rights rights = services.privileges().known(schema, caller.userId());
    return rights == null ? null : rights.withKeys(keys());
  }

  @Override
  public SpaceAccess access(Spaces spaces) {
    services.privileges().rightsOf(spaces, caller.userId());
    return services.privileges().accessFor(spaces, caller.userId()).withKeys(keys());
  }

  @Override
  public boolean isPaused(boolean writes) {
    return guest.isPaused(writes);
  }

  @Override
  public boolean hasLeft() {
    return connection.isFinished();
  }

  @Override
  public boolean hasStoppedSending() {
    return connection.hasInputEnded();
  }

  @Override
  public ApplicationLane application() {
    return new ProcedureLane(services.procedures(), caller);
  }

  private KeyAccess keys() {
    return services.privileges().keysOf(caller.user());
  }
}
