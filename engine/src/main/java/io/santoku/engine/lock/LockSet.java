package io.santoku.engine.lock;

import static io.santoku.engine.lock.PartitionLocks.LOCKS;
import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

/// A reusable set of locks. Its operations cost by its size, which is usually one.
public final class LockSet {
  private final boolean[] present = new boolean[LOCKS];
  private final short[] members = new short[LOCKS];
  private int size;

  public int size() {
    return size;
  }

  public int get(int index) {
    return members[index];
  }

  public boolean contains(int lock) {
    return present[lock];
  }

  public void add(int lock) {
    if (!present[lock]) {
      present[lock] = true;
      members[size++] = (short) lock;
    }
  }

  public void addKey(long hash) {
    add(PartitionLocks.partitionOf(hash));
  }

  public void addAll(LockSet other) {
    for (int i = 0; i < other.size; i++) {
      add(other.members[i]);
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
    if (size == 1) { // Setting up the loop would take longer.
      present[members[0]] = false;
      size = 0;
    }
    while (size > 0) {
      present[members[--size]] = false;
    }
  }

  private void addFirst(int count) {
    for (int lock = 0; lock < count; lock++) {
      add(lock);
    }
  }
}
