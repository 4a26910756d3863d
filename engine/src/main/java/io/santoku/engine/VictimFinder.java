package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;
import static io.santoku.engine.lock.PartitionLocks.partitionOf;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.eviction.EvictionPool;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;
import io.santoku.engine.table.Records;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntPredicate;

/// Evicts from one [EvictionGroup], for one thread.
///
/// For each eviction it samples a few keys of every database into an [EvictionPool] and takes the
/// best of all that it has seen. Each sample and each deletion is a transaction on one partition.
final class VictimFinder {
  enum Outcome {
    EVICTED,
    /// The candidates had been used or changed, or were locked for a moment.
    MISSED,
    /// Every candidate is locked, which a writer is about to find out for itself.
    LOCKED_OUT,
    NO_CANDIDATE;

    boolean isWorthRepeating() {
      return this == EVICTED || this == MISSED;
    }
  }

  private final Transaction transaction;
  private final Store store;
  private final EvictionGroup group;
  private final int samples;
  private final Entry victim;
  private final EvictionPool pool = new EvictionPool();
  private final RecordList sample = new RecordList();

  VictimFinder(Transaction transaction, EvictionGroup group, int samples) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.group = group;
    // The keys that this policy is after are few, as they stay only briefly.
    this.samples = group.eviction == EvictionPolicy.ALLKEYS_S3FIFO ? 2 * samples : samples;
    this.victim = new Entry(transaction);
  }

  /// It leaves alone the databases whose numbers are not `allowed`.
  Outcome evictOne(IntPredicate allowed) {
    transaction.meter.report();
    boolean found = false;
    for (int number : group.databases) {
      Database database = store.database(number);
      if (database.usedBytes.get() > 0
          && (database.hasHadDeadlines || !needsDeadline())
          && allowed.test(number)) {
        found |= sampleDatabase(number, samples);
      }
    }
    if (!found) {
      return Outcome.NO_CANDIDATE;
    }
    return pool.isEmpty() ? Outcome.LOCKED_OUT : evictBest(allowed);
  }

  private boolean sampleDatabase(int number, int wanted) {
    var random = ThreadLocalRandom.current();
    boolean found = false;
    int start = random.nextInt(PARTITIONS);
    int sampled = 0;
    for (int i = 0; i < PARTITIONS && sampled < wanted; i++) {
      int partition = (start + i) % PARTITIONS;
      KeyTable glimpsed = store.database(number).tables[partition];
      if (glimpsed != null && (needsDeadline() ? glimpsed.deadlineCount() : glimpsed.size()) > 0) {
        found = true;
        if (!transaction.tryBeginOn(partition)) {
          break;
        }
        try {
          sampled += samplePartition(number, partition, random.nextLong());
        } finally {
          transaction.commit();
        }
      }
    }
    return found;
  }

  private int samplePartition(int database, int partition, long random) {
    KeyTable table = transaction.access(database, partition);
    if (table == null) {
      return 0;
    }
    sample.clear();
    if (needsDeadline()) {
      table.sampleWithDeadline(random, sample);
    } else {
      table.sample(random, sample);
    }
    sample.prefetch();
    for (int i = 0; i < sample.size(); i++) {
      long record = sample.get(i);
      long score = score(record);
      if (pool.wants(score)) {
        pool.add(score, database, table.hashOf(record), record);
      }
    }
    return sample.size();
  }

  private Outcome evictBest(IntPredicate allowed) {
    while (!pool.isEmpty()) {
      EvictionPool.Candidate best = pool.removeBest();
      if (!transaction.tryBeginOn(partitionOf(best.hash))) {
        break;
      }
      try {
        if (allowed.test(best.database) && isStillAsGood(best)) {
          if (!tryToDelete(best)) {
            return Outcome.LOCKED_OUT;
          }
          if (group.eviction == EvictionPolicy.ALLKEYS_S3FIFO) {
            victim.table().addGhost(best.hash);
          }
          transaction.counters.increment(StoreCounter.EVICTED_KEYS);
          return Outcome.EVICTED;
        }
      } finally {
        transaction.commit();
      }
    }
    return Outcome.MISSED;
  }

  /// Returns false if the key is under a rule whose locks are busy.
  private boolean tryToDelete(EvictionPool.Candidate candidate) {
    KeyRule rule = store.ruleOf(candidate.database, candidate.record);
    victim.at(candidate.database, candidate.record, candidate.hash);
    if (rule == null) {
      victim.delete(Cause.EVICTED);
    } else if (transaction.enforcement.tryToLock(rule)) {
      transaction.enforcement.run(() -> victim.delete(Cause.EVICTED), false);
    } else {
      return false;
    }
    return true;
  }

  /// Since it was sampled, the key may have been used, changed or deleted.
  private boolean isStillAsGood(EvictionPool.Candidate candidate) {
    KeyTable table = transaction.access(candidate.database, partitionOf(candidate.hash));
    if (table == null
        || !table.contains(candidate.hash, candidate.record)
        || table.hashOf(candidate.record) != candidate.hash) {
      return false;
    }
    if (needsDeadline() && Records.deadline(candidate.record) == Records.NO_DEADLINE) {
      return false;
    }
    return group.eviction.isRandom() || score(candidate.record) >= candidate.score;
  }

  /// The higher, the sooner the key should go.
  private long score(long record) {
    if (group.eviction.isRandom()) {
      return ThreadLocalRandom.current().nextLong();
    }
    return group.eviction == EvictionPolicy.VOLATILE_TTL
        ? -Records.deadline(record)
        : group.stamps().coldness(Records.stamp(record));
  }

  private boolean needsDeadline() {
    return group.eviction.needsDeadline();
  }
}
