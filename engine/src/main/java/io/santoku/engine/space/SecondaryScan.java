package io.santoku.engine.space;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A [Scan] of a secondary index, whose every entry leads to a search of the primary one.
///
/// It reads entries ahead, so that the cache misses of those searches overlap. The batches start at
/// one entry, which is often all that is wanted. A tuple is fetched only when it is asked for, so a
/// write spoils a batch only if it changes this index.
final class SecondaryScan extends Scan {
  private static final int GROWTH = 4;
  private static final int MAX_BATCH_ENTRIES = 32;
  private static final int MAX_BATCH_BYTES = 16 << 10;

  private final TreeReader entries;
  private final TreeReader tuples;
  private final boolean isOneKey;
  private final List<byte[]> keys = new ArrayList<>();
  private final List<byte[]> primaryKeys = new ArrayList<>();

  /// How many entries of the batch it has gone to.
  private int passed;

  private int nextBatchEntries = 1;
  private boolean isLastBatch;

  SecondaryScan(Spaces spaces, Space space, Index index, KeyRange range, boolean isDescending) {
    super(spaces, space);
    this.isOneKey = EncodedRange.isOneKey(index, range);
    this.entries = spaces.readers.take(space.tree(index.id()));
    this.tuples = spaces.readers.take(space.tree(0));
    entries.start(EncodedRange.of(index, range), isDescending);
  }

  @Override
  boolean advance() {
    if (passed > 0 && isOneKey) {
      return false;
    }
    if (passed > 0 && !entries.isUpToDate()) {
      entries.continueAfter(keys.get(passed - 1));
      nextBatchEntries = 1;
      readBatch();
    } else if (passed == keys.size() && !isLastBatch) {
      readBatch();
    }
    return passed++ < keys.size();
  }

  /// A function that is not as deterministic as it claims leaves entries with no tuple behind.
  @Override
  byte @Nullable [] tuple() {
    return tuples.find(primaryKeys.get(passed - 1)) ? spaces.tupleAt(space, tuples) : null;
  }

  @Override
  void giveBackReaders() {
    spaces.readers.giveBack(entries);
    spaces.readers.giveBack(tuples);
  }

  private void readBatch() {
    keys.clear();
    primaryKeys.clear();
    passed = 0;
    isLastBatch = false;
    for (int bytes = 0; keys.size() < nextBatchEntries && bytes < MAX_BATCH_BYTES; ) {
      if (!entries.next()) {
        isLastBatch = true;
        break;
      }
      byte[] key = entries.key();
      keys.add(key);
      primaryKeys.add(Arrays.copyOfRange(key, key.length - entries.primaryKeyLength(), key.length));
      bytes += key.length;
    }
    if (primaryKeys.size() > 1) {
      tuples.opened().expect(primaryKeys);
    }
    nextBatchEntries = Math.min(GROWTH * nextBatchEntries, MAX_BATCH_ENTRIES);
  }
}
