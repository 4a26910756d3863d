package io.santoku.tarantool;

import io.santoku.engine.Transaction;
import io.santoku.engine.space.KeyAccess;
import io.santoku.engine.space.Schema;
import io.santoku.network.Connection;
import io.santoku.sql.Prepared;
import io.santoku.sql.plan.KeyLookup;
import io.santoku.sql.run.Need;
import io.santoku.sql.run.PackedParameters;
import io.santoku.sql.run.QuickRunner;
import io.santoku.sql.run.StatementText;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.tarantool.access.Privilege;
import io.santoku.tarantool.access.Rights;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.sql.SqlClient;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Answers EXECUTE and PREPARE for a [Dispatcher], whose rules it follows. Pipelined requests for
/// one statement make a run.
final class SqlRequests implements AutoCloseable {
  private final Services services;
  private final QuickRunner runner;
  private final Reply reply = new Reply();
  private final SqlReply results;

  /// The request that began the open transaction, and its statement.
  private @Nullable Request first;

  private @Nullable Prepared running;
  private Lookahead.@Nullable Foresight foresight;

  SqlRequests(Services services, Transaction transaction) {
    this.services = services;
    this.runner = new QuickRunner(services.sql(), transaction);
    this.results = new SqlReply(reply, services);
  }

  boolean runTakes(Request request) {
    return first != null
        && request.fault == null
        && request.type == RequestType.EXECUTE
        && request.statementId == first.statementId
        && request.schemaVersion == first.schemaVersion
        && Arrays.equals(request.text, first.text);
  }

  /// Null unless a run is open whose statement finds a row by its parameters.
  Lookahead.@Nullable Foresight foresight() {
    return foresight;
  }

  /// For a request that the run [takes][#runTakes].
  boolean carryOn(TarantoolSession session, Request request) {
    Prepared statement = Objects.requireNonNull(running);
    SqlSession client = session.login.caller().sql().session();
    var parameters = new PackedParameters(request.tuple);
    if (!runner.tryRun(statement, client, parameters, results.to(request, client))) {
      endRun(session.connection);
      return defer(session, request, statement.text());
    }
    reply.writeTo(session.connection.outbox());
    if (runner.takeBreak()) {
      session.connection.letOthersRun();
    }
    return true;
  }

  void endRun(Connection connection) {
    if (first != null) {
      first = null;
      running = null;
      foresight = null;
      connection.commit();
    }
  }

  boolean answer(TarantoolSession session, Request request, Schema schema, Rights rights) {
    if (session.mustLogIn() && session.guest().mustLogIn()) {
      // Even a query of no table can take all the time and memory that it is allowed.
      rights.check(Privilege.EXECUTE);
    }
    Caller caller = session.login.caller();
    if (!session.errands.haveAllStarted(caller)) {
      return false;
    }
    if (request.type == RequestType.PREPARE) {
      return prepare(session, request, schema);
    }
    SqlClient.Statement known =
        request.statementId == Request.NO_ID ? null : caller.sql().statement(request.statementId);
    String text = known == null ? StatementText.decode(request.text) : known.text();
    Prepared statement = known == null ? null : known.under(schema);
    if (statement == null) {
      statement = runner.tryPrepare(text);
      if (statement == null) {
        return defer(session, request, text);
      } else if (known != null) {
        known.keep(statement);
      }
    }
    return beginRun(session, request, statement, rights);
  }

  @Override
  public void close() {
    runner.close();
  }

  private boolean beginRun(
      TarantoolSession session, Request request, Prepared statement, Rights rights) {
    boolean writes = Need.writes(statement);
    if (session.guest().waitsOutPause(writes)) {
      return false;
    }
    KeyAccess keys = services.privileges().keysOf(session.login.caller().user());
    if (!runner.tryDeclareLocks(statement, rights.withKeys(keys))) {
      return defer(session, request, statement.text());
    }
    if (!session.connection.tryBegin()) {
      return false;
    }
    first = request;
    running = statement;
    // A pause begins under every lock, so only this second look is sure to see it.
    if (session.guest().waitsOutPause(writes)) {
      return false;
    }
    if (!runner.isStillFit(statement) || !rights.areFor(statement.schema())) {
      session.connection.letOthersRun();
      return false;
    }
    KeyLookup lookup = statement.lookup();
    foresight = lookup == null ? null : foresee(statement, lookup);
    return carryOn(session, request);
  }

  private Lookahead.Foresight foresee(Prepared statement, KeyLookup lookup) {
    return new Lookahead.Foresight() {
      @Override
      public void expect(List<byte[]> keys) {
        runner.expect(lookup.space(), keys);
      }

      @Override
      public byte @Nullable [] soughtBy(Request request) {
        return runTakes(request)
            ? lookup.keyFor(new PackedParameters(request.tuple).bind(statement))
            : null;
      }
    };
  }

  private boolean prepare(TarantoolSession session, Request request, Schema schema) {
    if (request.statementId == Request.NO_ID) {
      return defer(session, request, StatementText.decode(request.text));
    }
    session.login.caller().sql().unprepare(request.statementId);
    reply.begin(request.sync, schema.version()).mapHeader(0);
    reply.writeTo(session.connection.outbox());
    return true;
  }

  private boolean defer(TarantoolSession session, Request request, String text) {
    session.deferred = new DeferredStatement(services, session, request, text);
    session.connection.park(false);
    return false;
  }
}
