package io.santoku.engine.space;

import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.BoxException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/// Tells the authors of [SchemaVersion]s how those have fared. Thread-safe.
final class Adoptions {
  private static final class Author {
    final CompletableFuture<Boolean> outcome = new CompletableFuture<>();

    /// It also fails when a shard is away for long.
    final CompletableFuture<Boolean> timelyOutcome = outcome.copy();

    volatile @Nullable BoxException refusal;
  }

  /// The author that a transaction has last been, until that is asked for.
  private static final class Latest implements AutoCloseable {
    @Nullable Author author;

    @Override
    public void close() {}
  }

  /// It has a permit whenever there may be something to tell the shards.
  final Semaphore news = new Semaphore(0);

  private final ConcurrentNavigableMap<Long, Author> authors = new ConcurrentSkipListMap<>();

  void expect(long number, Transaction transaction) {
    var author = new Author();
    Latest latest = latestOf(transaction);
    transaction.whenUndone(() -> {
      authors.remove(number, author);
      latest.author = null;
    });
    authors.put(number, author);
    latest.author = author;
    news.release();
  }

  @Nullable CompletableFuture<?> after(Transaction transaction, boolean isPatient) {
    Latest latest = latestOf(transaction);
    Author author = latest.author;
    latest.author = null;
    return author == null ? null : isPatient ? author.outcome : author.timelyOutcome;
  }

  /// The author hears of it once it has been taken back everywhere.
  void noteRefusal(long number, BoxException refusal) {
    Author author = authors.get(number);
    if (author != null) {
      author.refusal = refusal;
    }
  }

  void settleUpTo(long number) {
    for (Long each : authors.headMap(number, true).keySet()) {
      Author author = authors.remove(each);
      if (author == null) {
        continue;
      }
      BoxException refusal = author.refusal;
      if (refusal == null) {
        author.outcome.complete(true);
      } else {
        fail(author, refusal);
      }
    }
  }

  void failImpatient(BoxException why) {
    authors.values().forEach(author -> author.timelyOutcome.completeExceptionally(why));
  }

  void failAll(BoxException why) {
    for (Map.Entry<Long, Author> first; (first = authors.pollFirstEntry()) != null; ) {
      fail(first.getValue(), why);
    }
  }

  /// The copy first, or it would wrap the failure.
  private static void fail(Author author, BoxException why) {
    author.timelyOutcome.completeExceptionally(why);
    author.outcome.completeExceptionally(why);
  }

  private Latest latestOf(Transaction transaction) {
    return transaction.attachment(this, Latest.class, Latest::new);
  }
}
