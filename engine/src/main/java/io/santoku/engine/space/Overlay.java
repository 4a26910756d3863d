package io.santoku.engine.space;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// What one tree held when a [ReadView] opened, for each key that has been written since. It is
/// guarded by the lock of the tree's space.
final class Overlay {
  /// The value of a key that was not there. Only its identity tells it from an empty one.
  private static final byte[] ABSENT = {};

  /// What the heap takes for an entry, beyond its bytes.
  private static final int ENTRY_OVERHEAD_BYTES = 80;

  final ReadView view;
  final TreeName tree;

  /// How many entries the index had.
  final long size;

  private final String spaceName;
  private final NavigableMap<byte[], byte[]> formerValues = new TreeMap<>(Arrays::compareUnsigned);

  Overlay(ReadView view, String spaceName, TreeName tree, long size) {
    this.view = view;
    this.spaceName = spaceName;
    this.tree = tree;
    this.size = size;
  }

  @SuppressWarnings("ReferenceEquality")
  static boolean wasPresent(Map.Entry<byte[], byte[]> entry) {
    return entry.getValue() != ABSENT;
  }

  /// Whether the view is yet to be told what a key held.
  boolean needs(byte[] key) {
    return !view.hasFailed() && !formerValues.containsKey(key);
  }

  /// For a key that it [#needs]. Null says that the key was not there.
  void remember(byte[] key, byte @Nullable [] value) {
    byte[] kept = value == null ? ABSENT : value;
    if (view.tryReserve((long) key.length + kept.length + ENTRY_OVERHEAD_BYTES)) {
      formerValues.put(key.clone(), kept);
    } else {
      abort("space '%s' has changed too much since the query began");
    }
  }

  void abortForRebuild() {
    abort("space '%s' has been truncated, altered or dropped");
  }

  boolean isEmpty() {
    return formerValues.isEmpty();
  }

  Map.@Nullable Entry<byte[], byte[]> find(byte[] key) {
    byte[] value = formerValues.isEmpty() ? null : formerValues.get(key);
    return value == null ? null : Map.entry(key, value);
  }

  /// The entry of a range that follows a key in it, or with null the first.
  Map.@Nullable Entry<byte[], byte[]> next(
      EncodedRange range, boolean isDescending, byte @Nullable [] after) {
    NavigableMap<byte[], byte[]> part = within(range);
    if (after == null) {
      return isDescending ? part.lastEntry() : part.firstEntry();
    }
    return isDescending ? part.lowerEntry(after) : part.higherEntry(after);
  }

  /// How many more keys the tree had in a range than it has now.
  long surplusIn(EncodedRange range, ByteTree present) {
    long surplus = 0;
    for (Map.Entry<byte[], byte[]> entry : within(range).entrySet()) {
      surplus += (wasPresent(entry) ? 1 : 0) - (present.contains(entry.getKey()) ? 1 : 0);
    }
    return surplus;
  }

  private NavigableMap<byte[], byte[]> within(EncodedRange range) {
    byte[] to = range.isEmpty() ? range.from() : range.to();
    return to == null
        ? formerValues.tailMap(range.from(), true)
        : formerValues.subMap(range.from(), true, to, false);
  }

  private void abort(String reason) {
    formerValues.clear();
    view.fail(reason.formatted(spaceName));
  }
}
