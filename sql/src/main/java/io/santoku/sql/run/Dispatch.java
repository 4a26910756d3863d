package io.santoku.sql.run;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.Prepared;
import io.santoku.sql.ast.Position;
import io.santoku.sql.runtime.Demand;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Remote;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Sends one statement from a SQL thread of the home store, and waits for the replies.
final class Dispatch implements Remote {
  /// It bounds the replies that have come, and do not yet count as the statement's memory.
  private static final int MAX_CALLS_AT_ONCE = 16;

  private static final long POLL_MILLIS = 20;

  /// So that a shard that stops a statement at its time limit is heard to say so.
  private static final Duration GRACE = Duration.ofSeconds(5);

  private static final Duration NO_LIMIT = Duration.ofDays(7);

  private final SqlService service;
  private final Shards shards;
  private final Requester requester;
  private final Prepared statement;

  Dispatch(SqlService service, Requester requester, Prepared statement) {
    this.service = service;
    this.shards = service.shards();
    this.requester = requester;
    this.statement = statement;
  }

  static BoxException unknownOutcome(String reason) {
    return new BoxException(
        ErrorCode.SYNC_QUORUM_TIMEOUT.number(),
        "The outcome of the statement is unknown, and it has not been sent again: " + reason);
  }

  @Override
  public int shardCount() {
    int count = shards.count();
    if (count == 0) {
      throw SqlService.notFormed();
    }
    return count;
  }

  @Override
  public void runOn(int shard, Execution execution) {
    boolean isDefinition = shard == Shard.HOME;
    boolean writes = isDefinition || !statement.program().writes().isEmpty();
    byte[] request =
        request(
            isDefinition ? ShardRequest.Kind.DEFINITION : ShardRequest.Kind.WHOLE,
            execution.parameters());
    read(
        await(shards.call(shard, request, !writes, timeout()), writes, execution),
        execution,
        row -> execution.emit(row, Position.START));
  }

  @Override
  public void gather(
      BitSet chosen, Demand demand, Execution execution, Consumer<@Nullable Object[]> rows) {
    var parameters = demand.appendTo(execution.parameters(), statement.parameters().size());
    byte[] request = request(ShardRequest.Kind.PART, parameters);
    var calls = new ArrayDeque<CompletableFuture<byte[]>>();
    for (var rest = chosen.stream().iterator(); rest.hasNext() || !calls.isEmpty(); ) {
      if (rest.hasNext() && calls.size() < MAX_CALLS_AT_ONCE) {
        calls.add(shards.call(rest.nextInt(), request, true, timeout()));
      } else {
        read(await(calls.remove(), false, execution), execution, rows);
      }
    }
  }

  private byte[] request(ShardRequest.Kind kind, @Nullable Object[] parameters) {
    long fingerprint = Objects.requireNonNull(statement.sharing()).fingerprint();
    return new ShardRequest(
            kind,
            statement.text(),
            parameters,
            fingerprint,
            requester.session(),
            requester.identity())
        .encode();
  }

  private Duration timeout() {
    long millis = service.limits().timeMillis();
    return millis == 0 ? NO_LIMIT : GRACE.plusMillis(millis);
  }

  /// A write cannot be called back, so it is waited for even past the limits.
  private byte[] await(CompletableFuture<byte[]> call, boolean writes, Execution execution) {
    while (true) {
      if (!writes) {
        execution.work(Execution.STEPS_PER_CHECK, Position.START);
      }
      try {
        return call.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException | InterruptedException _) {
        if (service.isStopping()) {
          throw lost("the server is shutting down", writes);
        }
      } catch (ExecutionException failure) {
        Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
        boolean mayHaveRun = !(cause instanceof Shards.NoReply silence) || silence.mayHaveRun();
        throw lost(String.valueOf(cause.getMessage()), writes && mayHaveRun);
      }
    }
  }

  private static void read(byte[] reply, Execution execution, Consumer<@Nullable Object[]> rows) {
    execution.hold(reply.length, Position.START);
    ShardReply.read(reply, execution, rows);
    execution.release(reply.length);
  }

  private static BoxException lost(String reason, boolean mayHaveWritten) {
    return mayHaveWritten
        ? unknownOutcome(reason)
        : ErrorCode.SQL_EXECUTE.with("it has had no effect: " + reason);
  }
}
