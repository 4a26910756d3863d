package io.santoku.tarantool;

import io.santoku.engine.LockBusyException;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.space.Catalog;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.stats.Counters;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.network.Connection;
import io.santoku.network.NetworkCounter;
import io.santoku.network.Worker;
import io.santoku.network.Workspace;
import io.santoku.tarantool.access.Rights;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.app.Procedures;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Answers each request, or hands it to the application. There is one for each event loop.
///
/// Pipelined requests of one type to one space make a *run*, which is admitted, locked and logged
/// once. Each of them still succeeds or fails by itself.
///
/// Its methods return false when the connection has been parked. The request has then changed
/// nothing, and will be parsed again.
final class Dispatcher implements Worker.Local {
  private static final int MAX_BATCH_REQUESTS = 128;
  private static final int MAX_BATCH_BYTES = 64 << 10;
  private static final int MAX_BYTES_BEFORE_LOGIN = 16 << 10;

  /// The one that brought IPROTO_ID, and nothing else.
  private static final int PROTOCOL_VERSION = 1;

  /// A transaction that is open for requests like its first.
  private record Run(RequestType type, Spaces spaces, Space space, int schemaVersion)
      implements Lookahead.Foresight {
    @Override
    public void expect(List<byte[]> sought) {
      spaces.expect(space, sought, seeksTuples());
    }

    private boolean seeksTuples() {
      return type == RequestType.INSERT
          || type == RequestType.REPLACE
          || type == RequestType.UPSERT;
    }

    @Override
    public byte @Nullable [] soughtBy(Request request) {
      return !takes(request) || request.indexId != 0
          ? null
          : seeksTuples() ? request.tuple : request.key;
    }

    boolean takes(Request request) {
      return request.fault == null
          && request.type == type
          && request.spaceId == space.id()
          && (request.schemaVersion == 0 || request.schemaVersion == schemaVersion);
    }
  }

  private final Services services;
  private final Catalog catalog;
  private final Transaction transaction;
  private final Counters<NetworkCounter>.Local counters;
  private final Spaces spaces;
  private final Admission admission;
  private final RequestParser parser = new RequestParser();
  private final Lookahead lookahead = new Lookahead(parser);
  private final Reply reply = new Reply();

  private @Nullable Run run;

  /// Made for the first request that needs it.
  private @Nullable SqlRequests sql;

  Dispatcher(Services services, Workspace workspace) {
    this.services = services;
    this.catalog = services.catalog();
    this.transaction = workspace.transaction();
    this.counters = workspace.counters();
    this.spaces = new Spaces(catalog, transaction);
    this.admission = new Admission(transaction);
  }

  /// Runs one batch of a client's requests, and returns how many bytes they took.
  int serve(TarantoolSession session, long input, int length) {
    Connection connection = session.connection;
    int done = 0;
    int count = 0;
    try {
      while (count < MAX_BATCH_REQUESTS && done < MAX_BATCH_BYTES && connection.canRun()) {
        // How long a packet may be depends on the rights.
        if (!transaction.isRunning() && rightsOf(session, catalog.schema()) == null) {
          break;
        }
        Request request = lookahead.poll();
        if (request == null) {
          request = parser.parse(input + done, length - done, maxBytesFor(session));
        }
        Lookahead.Foresight before = foresight();
        if (request == null || !answer(session, request)) {
          break;
        }
        done += request.bytes;
        count++;
        Lookahead.Foresight begun = before == null ? foresight() : null;
        if (begun != null) {
          lookahead.read(input + done, length - done, MAX_BATCH_REQUESTS - count, begun);
        }
      }
    } catch (BoxException unreadable) {
      reply.fail(0, catalog.schema().version(), unreadable).writeTo(connection.outbox());
      connection.closeAfterReplies();
      done = length;
    } finally {
      lookahead.clear();
      endRun(connection);
    }
    counters.add(NetworkCounter.REQUESTS, count);
    counters.add(NetworkCounter.TARANTOOL_REQUESTS, count);
    session.guest().countCommands(count);
    return done;
  }

  @Override
  public void close() {
    spaces.close();
    if (sql != null) {
      sql.close();
    }
  }

  private Lookahead.@Nullable Foresight foresight() {
    return run != null || sql == null ? run : sql.foresight();
  }

  private int maxBytesFor(TarantoolSession session) {
    return session.mustLogIn()
        ? MAX_BYTES_BEFORE_LOGIN
        : services.maxPacketBytes().getAsInt() + session.spareBytes;
  }

  private boolean answer(TarantoolSession session, Request request) {
    if (session.deferred != null) {
      boolean isAnswered = session.deferred.tryAnswer(request);
      session.deferred = isAnswered ? null : session.deferred;
      return isAnswered;
    }
    BoxException error;
    try {
      if (run != null && run.takes(request)) {
        runHere(session, run, request);
        return true;
      }
      if (sql != null && sql.runTakes(request)) {
        return sql.carryOn(session, request);
      }
      endRun(session.connection);
      return dispatch(session, request);
    } catch (LockBusyException _) {
      // A row's key is locked, and only the application's thread may wait for that.
      endRun(session.connection);
      return handOver(session, request);
    } catch (BoxException refusal) {
      error = refusal;
    } catch (MemoryExhaustedException _) {
      error = Admission.outOfMemory(request);
    }
    reply
        .fail(request.sync, catalog.schema().version(), error)
        .writeTo(session.connection.outbox());
    return true;
  }

  private boolean dispatch(TarantoolSession session, Request request) {
    Router router = session.router;
    if (request.fault != null) {
      throw request.fault;
    } else if (router == null
        ? !admission.isCurrentFor(session, request, catalog)
        : !router.isReadyFor(request, admission)) {
      return false;
    }
    Schema schema = catalog.schema();
    if (request.schemaVersion != 0 && request.schemaVersion != schema.version()) {
      throw ErrorCode.WRONG_SCHEMA_VERSION.with(schema.version(), request.schemaVersion);
    }
    Rights rights = rightsOf(session, schema);
    if (rights == null) {
      return false;
    }
    if (session.login.isDispossessed(rights)) {
      session.connection.closeAfterReplies();
      throw ErrorCode.SESSION_CLOSED.with();
    }
    if (router != null && router.takes(request, schema, rights)) {
      return router.route(request, schema, rights);
    }
    return switch (request.type) {
      case SELECT, INSERT, REPLACE, UPDATE, UPSERT, DELETE ->
          useSpace(session, request, schema, rights);
      case CALL, CALL_16, EVAL -> call(session, request, rights);
      case EXECUTE, PREPARE -> sql().answer(session, request, schema, rights);
      case AUTH -> session.login.logIn(request) && acknowledge(session, request);
      case PING, NOP, ID -> acknowledge(session, request);
    };
  }

  private SqlRequests sql() {
    if (sql == null) {
      sql = new SqlRequests(services, transaction);
    }
    return sql;
  }

  private boolean acknowledge(TarantoolSession session, Request request) {
    MessageWriter body = reply.begin(request.sync, catalog.schema().version());
    Messages.write(
        body,
        request.type == RequestType.ID
            ? Map.of(
                PacketKeys.VERSION,
                PROTOCOL_VERSION,
                PacketKeys.FEATURES,
                List.of(),
                PacketKeys.AUTH_TYPE,
                ChapSha1.NAME)
            : Map.of());
    reply.writeTo(session.connection.outbox());
    return true;
  }

  private boolean call(TarantoolSession session, Request request, Rights rights) {
    // The application checks too, but a stranger is not to take up its time.
    request.checkRightToRun(rights);
    if (!admission.admitCall(session) || !session.errands.haveRoom()) {
      return false;
    }
    Caller caller = session.login.caller();
    Procedures.Completion completion = session.errands.add(request);
    if (request.type == RequestType.EVAL) {
      services.procedures().eval(caller, request.text, request.tuple, completion);
    } else {
      services.procedures().call(caller, request.name(), request.tuple, completion);
    }
    return true;
  }

  private boolean useSpace(
      TarantoolSession session, Request request, Schema schema, Rights rights) {
    Connection connection = session.connection;
    boolean writes = request.writes();
    Space space = schema.find(request.spaceId);
    if (space == null) {
      return refuseMissingSpace(session, request, schema);
    }
    if (writes) {
      rights.checkWrite(space); // Or a stranger could make keys be evicted.
    }
    if (!admission.admit(session, request, space)) {
      return false;
    }
    if (writes && catalog.needsApplication(space)) {
      return handOver(session, request);
    }
    if (!session.errands.haveAllStarted(session.login.caller())) {
      return false;
    }
    catalog.addLocks(schema, space.id(), writes, transaction.locks());
    if (!connection.tryBegin()) {
      return false;
    }
    run = new Run(request.type, spaces, space, schema.version());
    // A pause begins under every lock, so only this second look is sure to see it.
    if (session.guest().waitsOutPause(writes)) {
      return false;
    }
    if (!catalog.isCurrent(schema) || (writes && catalog.needsApplication(space))) {
      connection.letOthersRun();
      return false;
    }
    spaces.setAccess(
        space.isOverKeys()
            ? rights.withKeys(services.privileges().keysOf(session.login.caller().user()))
            : rights);
    runHere(session, run, request);
    return true;
  }

  /// It looks again under the lock of `_space`, since a drop may yet be undone, and an earlier
  /// request may be about to create the space.
  private boolean refuseMissingSpace(TarantoolSession session, Request request, Schema schema) {
    Connection connection = session.connection;
    if (!session.errands.haveAllStarted(session.login.caller())) {
      return false;
    }
    catalog.addLocks(schema, request.spaceId, false, transaction.locks());
    if (!connection.tryBegin()) {
      return false;
    }
    try {
      if (!catalog.isCurrent(schema)) {
        connection.letOthersRun();
        return false;
      }
      spaces.dependOnSchema();
      reply
          .fail(request.sync, schema.version(), ErrorCode.NO_SUCH_SPACE.with(request.spaceId))
          .writeTo(connection.outbox());
      return true;
    } finally {
      connection.commit();
    }
  }

  private void runHere(TarantoolSession session, Run current, Request request) {
    MessageWriter out = reply.beginData(request.sync, current.schemaVersion);
    DataRequests.run(spaces, current.space, request, out, services.maxPacketBytes().getAsInt());
    reply.writeTo(session.connection.outbox());
  }

  private void endRun(Connection connection) {
    if (run != null) {
      run = null;
      connection.commit();
    } else if (sql != null) {
      sql.endRun(connection);
    }
  }

  private boolean handOver(TarantoolSession session, Request request) {
    if (!session.errands.haveRoom()) {
      return false;
    }
    Function<Spaces, byte[]> work =
        theirs -> {
          var out = new MessageWriter();
          Space space = theirs.schema().space(request.spaceId);
          DataRequests.run(theirs, space, request, out, services.maxPacketBytes().getAsInt());
          return out.toByteArray();
        };
    if (request.writes()) {
      services.procedures().run(session.login.caller(), work, session.errands.add(request));
    } else {
      services.procedures().read(session.login.caller(), work, session.errands.add(request));
    }
    return true;
  }

  /// Returns null if it has parked the connection.
  private @Nullable Rights rightsOf(TarantoolSession session, Schema schema) {
    Rights rights = session.rightsUnder(schema);
    if (rights != null) {
      return rights;
    }
    int userId = session.login.caller().userId();
    rights = services.privileges().known(schema, userId);
    if (rights == null) {
      services.privileges().addLocks(schema, transaction.locks());
      if (!session.connection.tryBegin()) {
        return null;
      }
      try {
        rights = services.privileges().rightsOf(spaces, userId);
      } finally {
        session.connection.commit();
      }
    }
    session.setRights(rights);
    return rights;
  }
}
