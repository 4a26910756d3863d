package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.lock.PartitionLocks;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/// Those who are told which keys each transaction has changed. Thread-safe.
///
/// Changes are recorded for them only in partitions where somebody has declared an *interest*. One
/// declared under a partition's lock misses no later write. A listener is told of other keys too.
public final class KeyListeners {
  /// It is called as a transaction commits, with the locks still held, so it must not wait or
  /// throw.
  public interface Listener {
    void committed(KeyChanges changes);
  }

  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final AtomicIntegerArray interestByPartition = new AtomicIntegerArray(PARTITIONS);

  public void add(Listener listener) {
    listeners.add(listener);
  }

  /// Declares an interest in a key, or with -1 withdraws it.
  public void addInterest(long keyHash, int count) {
    interestByPartition.addAndGet(PartitionLocks.partitionOf(keyHash), count);
  }

  /// Declares an interest in every key, or with -1 withdraws it.
  public void addInterestInAll(int count) {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      interestByPartition.addAndGet(partition, count);
    }
  }

  /// Of the server's own data, that covers only the partition that has the function libraries.
  boolean haveInterestIn(int database, int partition) {
    return interestByPartition.get(partition) != 0
        && (database >= 0
            || (database == Store.SYSTEM_DATABASE && partition == Partitions.OF_UNOWNED_KEYS));
  }

  boolean haveAnyInterest() {
    return IntStream.range(0, PARTITIONS).anyMatch(partition -> haveInterestIn(0, partition));
  }

  void tell(KeyChanges changes) {
    tellFrom(0, changes);
  }

  /// Any of them can run out of heap, which must not keep a write from the others.
  private void tellFrom(int first, KeyChanges changes) {
    if (first < listeners.size()) {
      try {
        changes.rewind();
        listeners.get(first).committed(changes);
      } finally {
        tellFrom(first + 1, changes);
      }
    }
  }
}
