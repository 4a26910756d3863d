package io.santoku.redis.sql;

import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.tuple.BoxException;
import io.santoku.network.Connection;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Pause;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.sql.Prepared;
import io.santoku.sql.run.Job;
import io.santoku.sql.run.Need;
import io.santoku.sql.run.Outcome;
import io.santoku.sql.run.Parameters;
import io.santoku.sql.run.QuickRunner;
import io.santoku.sql.run.SqlService;
import io.santoku.sql.run.StatementText;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Runs `SQL` for one thread: on an event loop if it is short, else on a SQL thread, and inside
/// `EXEC` or a script as a [NestedStatements] does.
final class SqlCommand implements AutoCloseable {
  final NestedStatements nested;

  private final Call call;

  /// Made once the service is open.
  private @Nullable QuickRunner runner;

  SqlCommand(Call call) {
    this.call = call;
    this.nested = new NestedStatements(call);
  }

  void run(Request arguments, Reply reply) {
    SqlService service = call.server().host().sql();
    var results = new RespResults(reply.version(), call.client().sqlSession());
    var parameters = new TextParameters(arguments);
    try {
      if (call.isNested()) {
        nested.run(service, arguments.bytes(1), parameters, results);
        results.writeTo(reply);
        return;
      }
      String text = StatementText.decode(arguments.bytes(1));
      var job = new Job(RedisRequester.of(call), text, parameters, results);
      if (!service.isOpen() || !tryHere(service, job, parameters, results)) {
        CompletableFuture<Outcome> outcome = service.submit(job);
        Connection connection = call.client().connection;
        var awaited =
            new Awaited(
                outcome, (_, later) -> answer(outcome.resultNow(), results, connection, later));
        if (service.isHome()) {
          call.awaitElsewhere(awaited); // Even a definition is sent to whichever node leads.
        } else {
          call.await(awaited);
        }
      }
    } catch (BoxException refusal) {
      throw SqlErrors.replyTo(refusal);
    }
  }

  @Override
  public void close() {
    if (runner != null) {
      runner.close();
    }
  }

  /// Returns whether it has answered, or parked the connection.
  private boolean tryHere(SqlService service, Job job, Parameters parameters, RespResults results) {
    if (runner == null) {
      runner = new QuickRunner(service, call.transaction());
    }
    Prepared statement = runner.tryPrepare(job.text());
    SpaceAccess access = statement == null ? null : job.requester().knownAccess(statement.schema());
    if (statement == null || access == null) {
      return false;
    }
    Connection connection = call.client().connection;
    if (waitsOutPause(statement)) {
      return call.offerAgain();
    } else if (!runner.tryDeclareLocks(statement, access)) {
      return false;
    } else if (!connection.tryBegin()) {
      return call.offerAgain();
    }
    try {
      // A pause begins under every lock, so only this second look is sure to see it.
      if (waitsOutPause(statement)) {
        return call.offerAgain();
      }
      boolean hasRun =
          runner.isStillFit(statement)
              && runner.tryRun(statement, job.requester().session(), parameters, results);
      if (hasRun) {
        results.writeTo(call.client().reply);
        if (runner.takeBreak()) {
          connection.letOthersRun();
        }
      }
      return hasRun;
    } finally {
      connection.commit();
    }
  }

  private boolean waitsOutPause(Prepared statement) {
    Pause pause = call.server().pause();
    return pause.holdsBack(Need.writes(statement)) && pause.detain(call.client().connection);
  }

  private static void answer(
      Outcome outcome, RespResults results, Connection connection, Reply reply) {
    connection.dependOn(outcome.position());
    if (outcome.error() != null) {
      throw SqlErrors.replyTo(outcome.error());
    }
    results.writeTo(reply);
  }
}
