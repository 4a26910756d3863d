package io.santoku.redis.blocking;

import io.santoku.network.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/// The time from a change to a key until those in a [Line] for it have had what they can get.
/// Others who need the key's partition stand back meanwhile, unless it takes too long.
final class Offer {
  /// A client that is paused, or whose event loop is busy, may be slow to take its turn.
  private static final int PATIENCE_MILLIS = 100;

  final CompletableFuture<@Nullable Void> over = new CompletableFuture<>();

  /// Those that serving this one has made, as a `BLMOVE` does. Guarded by the [WaitingRoom].
  final List<Offer> consequences = new ArrayList<>(0);

  static void awaitAll(List<Offer> offers) {
    long endNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS);
    for (Offer offer : offers) {
      try {
        offer.over.get(endNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (TimeoutException | ExecutionException _) {
        offer.over.complete(null);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /// Parks a connection until this is over.
  void standBack(Connection connection) {
    connection.park(false);
    Future<?> timer = connection.schedule(() -> over.complete(null), PATIENCE_MILLIS);
    var _ =
        over.whenComplete((_, _) -> {
          timer.cancel(false);
          connection.wake();
        });
  }
}
