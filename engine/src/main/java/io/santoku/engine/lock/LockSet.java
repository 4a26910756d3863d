package io.santoku.engine.lock;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

/// A reusable set of partitions to lock. Its operations cost by its size, which is usually one.
public final class LockSet {
  private final boolean[] present = new boolean[PARTITIONS];
  private final short[] members = new short[PARTITIONS];
  private int size;

  public int size() {
    return size;
  }

  public int get(int index) {
    return members[index];
  }

  public boolean contains(int partition) {
    return present[partition];
  }

  public void add(int partition) {
    if (!present[partition]) {
      present[partition] = true;
      members[size++] = (short) partition;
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

  public void addEveryPartition() {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      add(partition);
    }
  }

  public void clear() {
    while (size > 0) {
      present[members[--size]] = false;
    }
  }
}
