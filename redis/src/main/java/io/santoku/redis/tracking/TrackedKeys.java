package io.santoku.redis.tracking;

import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Who has read which key since it last changed, in any database. Thread-safe.
final class TrackedKeys {
  /// About what a key, beyond its bytes, and a reader of it take on the heap.
  private static final int KEY_BYTES = 240;

  private static final int READER_BYTES = 40;

  /// A set is changed only inside `compute`, and read only once it has been removed.
  private final Map<String, Set<Tracker>> readers = new ConcurrentHashMap<>();

  private final AtomicLong readerCount = new AtomicLong();
  private final AtomicLong keyBytes = new AtomicLong();

  /// Goes round and round the keys, to choose those to give up.
  private Iterator<String> hand = Collections.emptyIterator();

  int keyCount() {
    return readers.size();
  }

  long readerCount() {
    return readerCount.get();
  }

  long heapBytes() {
    return keyBytes.get() + READER_BYTES * readerCount.get();
  }

  void add(String key, Tracker reader) {
    readers.compute(
        key,
        (_, existing) -> {
          Set<Tracker> trackers = existing;
          if (trackers == null) {
            trackers = new HashSet<>(2);
            keyBytes.addAndGet(KEY_BYTES + (long) key.length());
          }
          readerCount.addAndGet(trackers.add(reader) ? 1 : 0);
          return trackers;
        });
  }

  Set<Tracker> remove(String key) {
    Set<Tracker> trackers = readers.remove(key);
    if (trackers == null) {
      return Set.of();
    }
    keyBytes.addAndGet(-(KEY_BYTES + (long) key.length()));
    readerCount.addAndGet(-trackers.size());
    return trackers;
  }

  void clear() {
    readers.keySet().forEach(this::remove);
  }

  synchronized @Nullable String anyKey() {
    if (!hand.hasNext()) {
      hand = readers.keySet().iterator();
    }
    return hand.hasNext() ? hand.next() : null;
  }
}
