package io.santoku.redis.command;

import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Slice;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// One way in which this server copies data to or from others, as `ROLE`, `INFO` and `WAIT` show
/// it. Any thread may call it, and no method may wait.
public interface Replication {
  /// How far a replica is with its primary. `ROLE` gives the name in lower case.
  enum Link {
    CONNECT,
    CONNECTING,
    SYNC,
    CONNECTED
  }

  /// The server that this one follows. Its host is `?` and its port zero while it is unknown.
  record Primary(String host, int port, Link link, long offset) {}

  /// A server that follows this one.
  ///
  /// @param isOnline false while it gets its first copy
  /// @param lagSeconds since it was last heard from
  record Follower(String host, int port, boolean isOnline, long offset, long lagSeconds) {}

  /// Null unless this server follows another.
  default @Nullable Primary primary() {
    return null;
  }

  default List<Follower> followers() {
    return List.of();
  }

  /// Where this server stands, in the unit of its followers' offsets.
  default long offset() {
    return 0;
  }

  /// Gives the fields of `INFO replication` that do not follow from the other methods.
  default void describe(BiConsumer<String, Object> field) {}

  /// Gives its fields of `INFO stats`.
  default void describeCounts(BiConsumer<String, Object> field) {}

  /// Hears of a message that a client has published, perhaps within the transaction.
  default void published(
      Transaction transaction, Slice channel, Slice message, boolean isToShard) {}

  /// Tells `count` how many followers hold a client's writes: at once if it knows, and whenever
  /// they become more, until `wait` is done.
  ///
  /// @param position in the journal, of the last that the client wrote or read
  /// @param isSynced whether they must have them on their disks
  default void countHolders(
      long position, boolean isSynced, IntConsumer count, CompletableFuture<?> wait) {}
}
