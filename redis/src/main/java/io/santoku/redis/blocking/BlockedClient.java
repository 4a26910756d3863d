package io.santoku.redis.blocking;

import io.santoku.network.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/// One blocking command, from when it first finds nothing until it is answered.
public final class BlockedClient {
  /// Guarded by the [WaitingRoom].
  final List<Line> lines = new ArrayList<>(1);

  private final Connection connection;
  private final KeyWait wait;
  private final long startedNanos = System.nanoTime();

  /// Completed with the client itself when its turn comes, and otherwise by whatever ends the wait.
  private volatile CompletableFuture<Object> turn = new CompletableFuture<>();

  BlockedClient(Connection connection, KeyWait wait) {
    this.connection = connection;
    this.wait = wait;
  }

  /// As at the first try.
  public KeyWait keyWait() {
    return wait;
  }

  public CompletableFuture<?> turn() {
    return turn;
  }

  public boolean hasTurn() {
    return isTurn(turn);
  }

  /// Whether it has timed out or been unblocked. Any thread may ask.
  public boolean hasGivenUp() {
    Future<?> current = turn;
    return current.isDone() && !isTurn(current);
  }

  /// Zero for no limit.
  public long remainingMillis() {
    long waitedMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNanos);
    return wait.timeoutMillis() == 0 ? 0 : Math.max(wait.timeoutMillis() - waitedMillis, 1);
  }

  void giveTurn() {
    if (!turn.complete(this)) {
      connection.wake(); // It may be standing back for an older client.
    }
  }

  void awaitNextTurn() {
    turn = new CompletableFuture<>();
  }

  private static boolean isTurn(Future<?> outcome) {
    return outcome.state() == Future.State.SUCCESS && outcome.resultNow() != null;
  }
}
