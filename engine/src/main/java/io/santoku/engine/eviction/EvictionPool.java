package io.santoku.engine.eviction;

import java.util.Arrays;

/// The best few candidates for eviction among the keys sampled so far, worst first.
///
/// Remembering good candidates between evictions brings sampling close to the exact policy.
public final class EvictionPool {
  private static final int CAPACITY = 16;

  /// Reused: it is good only until the next [#add].
  public static final class Candidate {
    public long score;
    public int database;
    public long hash;
    public long record;
  }

  private final Candidate[] candidates = new Candidate[CAPACITY];
  private int size;

  public EvictionPool() {
    Arrays.setAll(candidates, _ -> new Candidate());
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public boolean wants(long score) {
    return size < CAPACITY || score > candidates[0].score;
  }

  /// Adds a candidate that the pool [wants][#wants], in place of the worst if it is full.
  public void add(long score, int database, long hash, long record) {
    if (size == CAPACITY) {
      Candidate worst = candidates[0];
      System.arraycopy(candidates, 1, candidates, 0, --size);
      candidates[size] = worst;
    }
    Candidate added = candidates[size];
    added.score = score;
    added.database = database;
    added.hash = hash;
    added.record = record;
    int index = size++;
    for (; index > 0 && candidates[index - 1].score >= score; index--) {
      candidates[index] = candidates[index - 1];
    }
    candidates[index] = added;
  }

  public Candidate removeBest() {
    return candidates[--size];
  }
}
