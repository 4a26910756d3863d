package io.santoku.engine.space;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Mirror;
import io.santoku.engine.Transaction;
import io.santoku.engine.space.SchemaVersion.Verdict;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// On the home's leader, offers the [VersionLog] to every shard's [SchemaAdopter], and gives the
/// verdict on a version that a shard's data may refuse. It has a thread of its own.
///
/// Only what has committed is offered, so a verdict is final. An offer may be repeated or late, and
/// how far each shard has come is only ever asked, so a new leader simply starts again.
public final class SchemaPublisher implements AutoCloseable {
  public interface Shards {
    /// Zero until the cluster has formed.
    int count();

    /// Calls [SchemaAdopter#offer] on a shard's leader. It ends within seconds, one way or another.
    CompletableFuture<byte[]> offer(int shard, byte[] versions);
  }

  private static final System.Logger LOG = System.getLogger(SchemaPublisher.class.getName());
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final Catalog catalog;
  private final VersionLog log;
  private final Shards shards;
  private final Thread thread;

  /// By shard: the furthest that it is known to have come.
  private final Map<Integer, ShardProgress> progress = new HashMap<>();

  private long heardFromAllNanos;

  /// The catalog is the home store's, and loaded.
  public SchemaPublisher(Catalog catalog, Shards shards) {
    this.catalog = catalog;
    this.log = Objects.requireNonNull(catalog.versions);
    this.shards = shards;
    this.thread = Thread.ofPlatform().name("santoku-schema").daemon().unstarted(this::live);
  }

  public void start() {
    catalog.store.addMirror(
        new Mirror() {
          // Whoever still waits is of an earlier spell, whose numbers may be given out again.
          @Override
          public void promoted(Transaction transaction) {
            dismissAuthors();
          }

          @Override
          public void roleChanged() {
            if (catalog.store.isFollower()) {
              dismissAuthors();
            }
            log.adoptions.news.release();
          }
        });
    thread.start();
  }

  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    log.adoptions.failAll(unknownOutcome("This node is stopping"));
  }

  private void live() {
    try (var steps = new LeaderSteps(catalog)) {
      while (true) {
        heardFromAllNanos = System.nanoTime();
        while (!publish(steps)) {
          Thread.sleep(PAUSE);
        }
        log.adoptions.news.acquire();
        log.adoptions.news.drainPermits();
      }
    } catch (InterruptedException | CancellationException _) {
      // It has been closed.
    }
  }

  /// Returns whether there is nothing more for this node to do.
  private boolean publish(LeaderSteps steps) {
    try {
      while (steps.run(spaces -> !log.after(spaces, 0).isEmpty())) {
        if (!makeRound(steps)) {
          return false;
        }
      }
      return true;
    } catch (CancellationException closed) {
      throw closed;
    } catch (RuntimeException failure) {
      if (catalog.store.isFollower()) {
        dismissAuthors();
        return true;
      }
      LOG.log(WARNING, "Cannot bring the schema to the shards: " + failure);
      return false;
    }
  }

  /// Returns whether every shard that was asked has answered.
  private boolean makeRound(LeaderSteps steps) {
    int count = shards.count();
    List<List<SchemaVersion>> offers = steps.runAndCommit(spaces -> chooseOffers(spaces, count));
    var answers = new HashMap<Integer, CompletableFuture<byte @Nullable []>>();
    for (int shard = 0; shard < count; shard++) {
      if (!offers.get(shard).isEmpty()) {
        byte[] offer =
            Messages.encode(offers.get(shard).stream().map(SchemaVersion::encode).toList());
        answers.put(shard, shards.offer(shard, offer).exceptionally(_ -> null));
      }
    }
    var silent = new ArrayList<Integer>();
    var refusals = new HashMap<Long, BoxException>();
    answers.forEach((shard, answer) -> {
      byte[] encoded = LeaderSteps.await(answer);
      if (encoded == null) {
        silent.add(shard);
        return;
      }
      ShardProgress told = ShardProgress.of(encoded);
      if (told.number() >= progressOf(shard).number()) {
        progress.put(shard, told);
      }
      if (told.refusal() != null) {
        refusals.put(told.number() + 1, told.refusal());
      }
    });
    if (count > 0) {
      log.adoptions.settleUpTo(steps.run(spaces -> conclude(spaces, count, refusals)));
    }
    return noteSilence(silent) && count > 0;
  }

  private List<List<SchemaVersion>> chooseOffers(Spaces spaces, int count) {
    var byStart = new HashMap<Long, List<SchemaVersion>>();
    var offers = new ArrayList<List<SchemaVersion>>();
    for (int shard = 0; shard < count; shard++) {
      ShardProgress known = progressOf(shard);
      List<SchemaVersion> due =
          byStart.computeIfAbsent(known.settled(), start -> log.after(spaces, start));
      boolean awaitsVerdict =
          !due.isEmpty()
              && due.getFirst().number() == known.number()
              && due.getFirst().verdict() == Verdict.OPEN;
      offers.add(awaitsVerdict ? List.of() : due);
    }
    return offers;
  }

  /// Returns the last version that is settled on every shard.
  private long conclude(Spaces spaces, int count, Map<Long, BoxException> refusals) {
    long adopted = Long.MAX_VALUE;
    long settled = Long.MAX_VALUE;
    for (int shard = 0; shard < count; shard++) {
      adopted = Math.min(adopted, progressOf(shard).number());
      settled = Math.min(settled, progressOf(shard).settled());
    }
    refusals.forEach((number, refusal) -> {
      if (decide(spaces, number, Verdict.TAKEN_BACK)) {
        log.adoptions.noteRefusal(number, refusal);
        LOG.log(WARNING, "A change of the schema has been taken back: " + refusal.text());
      }
    });
    if (adopted > settled) {
      decide(spaces, adopted, Verdict.STANDS);
    }
    log.forgetUpTo(spaces, settled);
    return settled;
  }

  /// Returns whether the verdict was still open.
  private boolean decide(Spaces spaces, long number, Verdict verdict) {
    List<SchemaVersion> versions = log.after(spaces, number - 1);
    boolean isOpen =
        !versions.isEmpty()
            && versions.getFirst().number() == number
            && versions.getFirst().verdict() == Verdict.OPEN;
    if (isOpen) {
      log.decide(spaces, versions.getFirst(), verdict);
    }
    return isOpen;
  }

  /// Returns whether there was none.
  private boolean noteSilence(List<Integer> silent) {
    long now = System.nanoTime();
    if (silent.isEmpty()) {
      heardFromAllNanos = now;
    } else if (now - heardFromAllNanos > PATIENCE.toNanos()) {
      heardFromAllNanos = now;
      BoxException why = unknownOutcome("Shard " + silent.getFirst() + " does not answer");
      LOG.log(WARNING, why.text());
      log.adoptions.failImpatient(why);
    }
    return silent.isEmpty();
  }

  private void dismissAuthors() {
    log.adoptions.failAll(unknownOutcome("This node has stopped leading"));
  }

  private ShardProgress progressOf(int shard) {
    return progress.getOrDefault(shard, ShardProgress.UNKNOWN);
  }

  private static BoxException unknownOutcome(String cause) {
    return new BoxException(
        ErrorCode.SYNC_QUORUM_TIMEOUT.number(),
        cause
            + ", so the outcome of the change of the schema is unknown: it will end up on every"
            + " shard, or on none");
  }
}
