package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;
import static io.santoku.engine.lock.PartitionLocks.partitionOf;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;
import io.santoku.engine.table.Records;
import java.util.concurrent.ThreadLocalRandom;

/// Deletes keys until the store is within its memory limit, for one thread.
///
/// For each eviction it samples a few keys of every database into an [EvictionPool] and takes the
/// best of all that it has seen. Each sample and each deletion is a transaction on one partition.
final class Evictor {
  /// A writer that has evicted this many goes ahead, and leaves the rest to the housekeeper.
  private static final int MAX_ROUNDS = 512;

  private final Transaction transaction;
  private final Store store;
  private final Entry victim;
  private final EvictionPool pool = new EvictionPool();
  private final RecordList sample = new RecordList();
  private EvictionPolicy pooledUnder = EvictionPolicy.NOEVICTION;
  private long evictions;

  Evictor(Transaction transaction) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.victim = new Entry(transaction);
  }

  /// Returns false if the store is over its limit and no key may be evicted.
  boolean makeRoom() {
    MemoryPolicy policy = store.memoryPolicy();
    if (policy.eviction() != pooledUnder) {
      pool.clear();
      pooledUnder = policy.eviction();
    }
    for (int round = 0; round < MAX_ROUNDS && isOver(policy); round++) {
      if (policy.eviction() == EvictionPolicy.NOEVICTION || !sampleDatabases(policy)) {
        return false;
      }
      if (pool.isEmpty()) {
        break; // Every candidate is locked, which the writer is about to find out for itself.
      }
      evictBest();
    }
    return true;
  }

  /// How many keys this evictor has deleted.
  long evictions() {
    return evictions;
  }

  private boolean isOver(MemoryPolicy policy) {
    return policy.maxBytes() != 0 && transaction.meter.storeBytes() > policy.maxBytes();
  }

  /// Returns whether any database has a key that may be evicted.
  private boolean sampleDatabases(MemoryPolicy policy) {
    transaction.meter.report();
    boolean found = false;
    for (int number = 0; number < store.databaseCount(); number++) {
      Database database = store.database(number);
      if (database.usedBytes.get() > 0 && (database.hasHadDeadlines || !needsDeadline())) {
        found |= sampleDatabase(number, policy.samples());
      }
    }
    return found;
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

  private void evictBest() {
    while (!pool.isEmpty()) {
      EvictionPool.Candidate best = pool.removeBest();
      if (!transaction.tryBeginOn(partitionOf(best.hash))) {
        return;
      }
      try {
        if (isStillAsGood(best)) {
          victim.at(best.database, best.record, best.hash).delete(Cause.EVICTED);
          transaction.counters.increment(StoreCounter.EVICTED_KEYS);
          evictions++;
          return;
        }
      } finally {
        transaction.commit();
      }
    }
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
    return isRandom() || score(candidate.record) >= candidate.score;
  }

  /// The higher, the sooner the key should go.
  private long score(long record) {
    return switch (pooledUnder) {
      case ALLKEYS_LRU, VOLATILE_LRU -> store.stamps().idleSeconds(Records.stamp(record));
      case ALLKEYS_LFU, VOLATILE_LFU -> -store.stamps().frequency(Records.stamp(record));
      case VOLATILE_TTL -> -Records.deadline(record);
      case ALLKEYS_RANDOM, VOLATILE_RANDOM, NOEVICTION -> ThreadLocalRandom.current().nextLong();
    };
  }

  private boolean isRandom() {
    return pooledUnder == EvictionPolicy.ALLKEYS_RANDOM
        || pooledUnder == EvictionPolicy.VOLATILE_RANDOM;
  }

  private boolean needsDeadline() {
    return pooledUnder.needsDeadline();
  }
}
