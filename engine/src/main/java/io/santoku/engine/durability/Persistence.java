package io.santoku.engine.durability;

import io.santoku.engine.Store;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/// What keeps a store's data: its own [log and snapshots][Durability], or a replica set. All
/// methods are thread-safe, and only [#recover] and [#close] block.
public interface Persistence {
  /// It refuses all use until it has been [recovered][#recover].
  Store store();

  LoadProgress progress();

  /// Loads what the directory holds, and puts the store in service. With `force`, damage in a log
  /// is skipped instead of being an error.
  void recover(boolean force) throws IOException;

  DurabilityPolicy policy();

  void setPolicy(DurabilityPolicy changed);

  /// Completes when the log is on or off as the policy says, or fails if the first try does.
  CompletableFuture<Void> settled();

  /// Asks for a snapshot of a moment no earlier than now. It completes when that is on the disk.
  CompletableFuture<Void> snapshot();

  /// Whether the log is on, and synced up to a position.
  boolean isSynced(long position);

  /// Syncs the log up to a position now, whatever the mode. The caller may complete the result to
  /// stop waiting.
  CompletableFuture<Void> sync(long position);

  DurabilityStatus status();

  /// Finishes the log, and saves what the mode says. Nobody may be using the store. It throws if
  /// something durable that should have been kept is not.
  void close(ShutdownMode mode) throws IOException;
}
