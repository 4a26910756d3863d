package io.santoku.engine.space;

import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.santoku.engine.tuple.BoxException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// On a shard's leader, takes what the [SchemaPublisher] offers, one offer at a time. Thread-safe.
public final class SchemaAdopter {
  /// The thread of the shard's application, which alone can run an index's function.
  public interface Lane {
    /// In a dynamic transaction. The result completes after that has ended.
    CompletableFuture<?> run(Consumer<Spaces> work);
  }

  private static final System.Logger LOG = System.getLogger(SchemaAdopter.class.getName());
  private static final long ANSWER_MILLIS = 1000;

  private final Catalog catalog;
  private final @Nullable Lane application;
  private final Executor threads;

  /// Kept until its result has been told, since a build may outlast many offers.
  private @Nullable CompletableFuture<ShardProgress> job;

  private volatile String lastComplaint = "";

  /// Jobs block one of the `threads`, and end soon when it is interrupted.
  public SchemaAdopter(Catalog catalog, @Nullable Lane application, Executor threads) {
    this.catalog = catalog;
    this.application = application;
    this.threads = threads;
  }

  /// It answers within a second, if only to say that it is at work.
  @SuppressWarnings("ReferenceEquality") // A job is known by its identity.
  public synchronized CompletableFuture<byte[]> offer(byte[] versions) {
    CompletableFuture<ShardProgress> current =
        job == null ? CompletableFuture.supplyAsync(() -> adopt(versions), threads) : job;
    job = current;
    var answer = new CompletableFuture<byte[]>();
    var _ =
        current.whenComplete((progress, failure) -> {
          synchronized (this) {
            if (!answer.isDone() && job == current) {
              job = null;
            }
          }
          var _ =
              failure == null
                  ? answer.complete(progress.encode())
                  : answer.completeExceptionally(failure);
        });
    return answer.completeOnTimeout(ShardProgress.UNKNOWN.encode(), ANSWER_MILLIS, MILLISECONDS);
  }

  private ShardProgress adopt(byte[] offer) {
    List<SchemaVersion> versions =
        Row.of(offer).fields().stream().map(each -> SchemaVersion.of((byte[]) each)).toList();
    try (var steps = new LeaderSteps(catalog)) {
      BoxException refusal = null;
      for (int i = 0; i < versions.size() && refusal == null; i++) {
        refusal = new Adoption(catalog, steps, application, versions.get(i)).run();
      }
      VersionMark mark = steps.runAndCommit(VersionMark::read);
      if (mark.number() + 1 < versions.getFirst().number()) {
        throw new IllegalStateException("it lacks version " + (mark.number() + 1));
      }
      // After a change of leader in between, the shard may be somewhere else.
      boolean isRefused = !mark.isOpen() && mark.number() + 1 == versions.getLast().number();
      return new ShardProgress(mark.number(), mark.isOpen(), isRefused ? refusal : null);
    } catch (RuntimeException failure) {
      String complaint = "A shard cannot adopt the schema, and will try again: " + failure;
      if (!catalog.store.isFollower()
          && !(failure instanceof CancellationException)
          && !complaint.equals(lastComplaint)) {
        lastComplaint = complaint;
        LOG.log(WARNING, complaint);
      }
      throw failure;
    }
  }
}
