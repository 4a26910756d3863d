package io.santoku.cluster.log;

import com.alipay.sofa.jraft.entity.LogEntry;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The last entries stored. Every confirmed read asks for the very last, and a follower that lags a
/// little for those before it. Not thread-safe.
final class RecentEntries {
  private static final int MAX_ENTRIES = 256;

  private final int maxBytes;
  private final @Nullable LogEntry[] ring = new LogEntry[MAX_ENTRIES];
  private long firstIndex;
  private long nextIndex;
  private long bytes;

  RecentEntries(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  /// It follows the last one added, unless there is none.
  void add(LogEntry entry) {
    if (firstIndex == nextIndex) {
      firstIndex = entry.getId().getIndex();
      nextIndex = firstIndex;
    }
    bytes += entry.estimatedSize();
    while (firstIndex < nextIndex && (nextIndex - firstIndex == MAX_ENTRIES || bytes > maxBytes)) {
      LogEntry oldest = get(firstIndex);
      bytes -= oldest == null ? 0 : oldest.estimatedSize();
      ring[slotOf(firstIndex++)] = null;
    }
    ring[slotOf(nextIndex++)] = entry;
  }

  @Nullable LogEntry get(long index) {
    return index >= firstIndex && index < nextIndex ? ring[slotOf(index)] : null;
  }

  void clear() {
    Arrays.fill(ring, null);
    firstIndex = nextIndex;
    bytes = 0;
  }

  private static int slotOf(long index) {
    return (int) (index % MAX_ENTRIES);
  }
}
