package io.santoku.engine.lock;

import static io.santoku.engine.lock.PartitionLocks.LOCKS;
import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

/// A reusable set of locks. Its operations cost by its size, which is usually one.
public final class LockSet {
  // The arrays leave out the first, so that a set of one never touches them.
  private final boolean[] present = new boolean[LOCKS];
  private final short[] members = new short[LOCKS];
  private int first;
  private int size;

  public int size() {
    return size;
  }

  public int get(int index) {
    return index == 0 ? first : members[index];
  }

  public boolean contains(int lock) {
    return size != 0 && (lock == first || present[lock]);
  }

  public void add(int lock) {
    if (size == 0) {
      first = lock;
      size = 1;
    } else if (!contains(lock)) {
      present[lock] = true;
      members[size++] = (short) lock;
    }
  }

  public void addKey(long hash) {
    add(PartitionLocks.partitionOf(hash));
  }

  public void addAll(LockSet other) {
    for (int i = 0; i < other.size; i++) {
      add(other.get(i));
    }
  }

  /// The locks of all the clients' keys, and of no space.
  public void addEveryPartition() {
    addFirst(PARTITIONS);
  }

  public void addEveryLock() {
    addFirst(LOCKS);
  }

  public void clear() {
    while (size > 1) {
      present[members[--size]] = false;
    }
    size = 0;
  }

  private void addFirst(int count) {
    for (int lock = 0; lock < count; lock++) {
      add(lock);
    }
  }
}
