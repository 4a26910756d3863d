package io.santoku.engine.space;

import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.tuple.ErrorCode;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;

/// One thread's dynamic transactions for the upkeep of a cluster's schema, on a store's leader.
/// They block, and throw a `BoxException` if it does not lead.
final class LeaderSteps implements AutoCloseable {
  private final Store store;
  private final Transaction transaction;
  private final Spaces spaces;
  private long position;

  LeaderSteps(Catalog catalog) {
    this.store = catalog.store;
    this.transaction = store.newTransaction();
    this.spaces = new Spaces(catalog, transaction);
  }

  /// An interrupt cancels the work.
  static <T> T await(CompletableFuture<T> result) {
    try {
      return result.get();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    } catch (ExecutionException failure) {
      throw failure.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(failure.getCause());
    }
  }

  /// Whether it leads or not.
  <T> T runInAnyRole(Function<Spaces, T> work) {
    transaction.beginDynamic();
    try {
      return work.apply(spaces);
    } finally {
      position = transaction.commit();
      transaction.reportMemory();
    }
  }

  <T> T run(Function<Spaces, T> work) {
    return runInAnyRole(_ -> {
      spaces.checkRole(spaces.schema().space(SystemSpaces.SCHEMA));
      return work.apply(spaces);
    });
  }

  /// Returns only once all that the work has seen will outlast any change of leader.
  <T> T runAndCommit(Function<Spaces, T> work) {
    T result =
        run(_ -> {
          // The commit of a write vouches for all before it, whatever the settings for reads.
          VersionMark.read(spaces).write(spaces);
          return work.apply(spaces);
        });
    Journal journal = store.journal();
    if (journal != null) {
      long awaited = position;
      var isInDoubt = new CompletableFuture<Boolean>();
      journal.whenCommitted(awaited, () -> isInDoubt.complete(journal.isInDoubt(awaited)));
      if (await(isInDoubt)) {
        throw ErrorCode.READONLY.with();
      }
    }
    return result;
  }

  @Override
  public void close() {
    spaces.close();
    transaction.close();
  }
}
