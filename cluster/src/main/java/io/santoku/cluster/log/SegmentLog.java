package io.santoku.cluster.log;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.conf.ConfigurationEntry;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import io.santoku.engine.disk.Disk;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.security.SecureRandom;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Raft's log, as numbered files of entries. Thread-safe, and readers never wait for a sync.
///
/// **Nothing stored is ever overwritten.** The newest segment's header says where the log starts,
/// and each segment ends where the next begins, whatever more it holds. So cutting either end of
/// the log, or a torn tail, is one atomic step: a new segment. Deleting the others is only tidying.
///
/// After a failure to write it refuses every change, and JRaft takes the node out of its group.
final class SegmentLog implements LogStorage {
  static final int SEGMENT_BYTES = 32 << 20;

  private static final int RECENT_BYTES = 2 << 20;
  private static final System.Logger LOG = System.getLogger(SegmentLog.class.getName());

  private final Disk disk;
  private final int segmentBytes;
  private final List<LogEntry> recoveredConfigurations;
  private final SecureRandom salts = new SecureRandom();

  /// Taken before this object's own lock.
  private final Object writing = new Object();

  // Under the lock for writing.
  private final SegmentWriter writer;
  private long lastNumber;
  private boolean isWritable = true;

  // Changed under both locks, and read under either.
  private final NavigableMap<Long, Segment> segmentsByFirstIndex = new TreeMap<>();
  private long firstIndex;
  private long nextIndex;

  // Under this object's lock.
  private final RecentEntries recent;
  private final SegmentReader reader;

  SegmentLog(Disk disk, int segmentBytes) throws IOException {
    this(disk, segmentBytes, new LoneWriter(disk), RECENT_BYTES);
  }

  /// @param recentBytes how much of the latest entries it keeps on the heap
  SegmentLog(Disk disk, int segmentBytes, SegmentWriter writer, int recentBytes)
      throws IOException {
    this.disk = disk;
    this.segmentBytes = segmentBytes;
    var found = new LogRecovery(disk);
    recoveredConfigurations = found.configurations;
    this.writer = writer;
    recent = new RecentEntries(recentBytes);
    reader = new SegmentReader(disk);
    nextIndex = found.logStart();
    for (Segment segment : found.segments) {
      segmentsByFirstIndex.put(segment.firstIndex(), segment);
      lastNumber = segment.header.number();
      nextIndex = segment.nextIndex();
    }
    if (found.endsWithBareHeader()) {
      firstIndex = found.logStart();
      writer.resume(newest().header);
      deleteUnusedFiles();
    } else {
      beginSegment(found.logStart(), nextIndex);
    }
  }

  @Override
  public boolean init(LogStorageOptions options) {
    for (LogEntry entry : recoveredConfigurations) {
      Configuration old =
          entry.getOldPeers() == null
              ? new Configuration()
              : new Configuration(entry.getOldPeers(), entry.getOldLearners());
      var current = new Configuration(entry.getPeers(), entry.getLearners());
      options.getConfigurationManager().add(new ConfigurationEntry(entry.getId(), current, old));
    }
    return true;
  }

  @Override
  public synchronized long getFirstLogIndex() {
    return firstIndex;
  }

  /// Zero if it is empty, wherever it starts.
  @Override
  public synchronized long getLastLogIndex() {
    return nextIndex == firstIndex ? 0 : nextIndex - 1;
  }

  synchronized long nextIndex() {
    return nextIndex;
  }

  @Override
  public synchronized @Nullable LogEntry getEntry(long index) {
    if (index < firstIndex || index >= nextIndex) {
      return null;
    }
    LogEntry entry = recent.get(index);
    try {
      return entry != null
          ? entry
          : reader.read(segmentsByFirstIndex.floorEntry(index).getValue(), index);
    } catch (IOException e) {
      LOG.log(Level.ERROR, "Cannot read Raft's log: " + e.getMessage());
      return null;
    }
  }

  @Deprecated
  @Override
  public long getTerm(long index) {
    LogEntry entry = getEntry(index);
    return entry == null ? 0 : entry.getId().getTerm();
  }

  @Override
  public boolean appendEntry(LogEntry entry) {
    return appendEntries(List.of(entry)) == 1;
  }

  @Override
  public int appendEntries(List<LogEntry> entries) {
    return entries.isEmpty() || change(() -> append(entries)) ? entries.size() : 0;
  }

  @Override
  public boolean truncatePrefix(long firstIndexKept) {
    return change(() -> {
      if (firstIndexKept > firstIndex) {
        beginSegment(firstIndexKept, Math.max(nextIndex, firstIndexKept));
      }
    });
  }

  @Override
  public boolean truncateSuffix(long lastIndexKept) {
    return change(() -> {
      if (lastIndexKept + 1 < nextIndex) {
        beginSegment(Math.min(firstIndex, lastIndexKept + 1), lastIndexKept + 1);
      }
    });
  }

  @Override
  public boolean reset(long nextLogIndex) {
    return change(() -> beginSegment(nextLogIndex, nextLogIndex));
  }

  @Override
  public void shutdown() {
    synchronized (writing) {
      // Damage to the last write cannot then be taken for a crash's work.
      if (nextIndex > newest().firstIndex()) {
        change(() -> beginSegment(firstIndex, nextIndex));
      }
      isWritable = false;
      synchronized (this) {
        try (writer;
            reader) {
          recent.clear();
        } catch (IOException e) {
          LOG.log(Level.WARNING, "Cannot close Raft's log: " + e.getMessage());
        }
      }
    }
  }

  private boolean change(Change change) {
    synchronized (writing) {
      if (!isWritable) {
        return false;
      }
      try {
        change.make();
        return true;
      } catch (IOException e) {
        isWritable = false;
        LOG.log(
            Level.ERROR, "Cannot write Raft's log in " + disk.describe("") + ": " + e.getMessage());
        return false;
      }
    }
  }

  private void append(List<LogEntry> entries) throws IOException {
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).getId().getIndex() != nextIndex + i) {
        throw new IOException(entries.get(i).getId() + " is not entry " + (nextIndex + i));
      }
    }
    if (newest().endOffset() >= segmentBytes) {
      beginSegment(firstIndex, nextIndex);
    }
    Segment segment = newest();
    try {
      writer.append(entries, segment.header, segment.endOffset());
    } catch (IOException e) {
      disownFailedWrite(e);
      throw e;
    }
    synchronized (this) {
      for (LogEntry entry : entries) {
        segment.add(EntryFormat.sizeOf(entry));
        recent.add(entry);
      }
      nextIndex = segment.nextIndex();
    }
  }

  /// What failed to sync may still be read by the next start, though the disk will never have it.
  private void disownFailedWrite(IOException failure) {
    try {
      beginSegment(firstIndex, nextIndex);
    } catch (IOException again) {
      failure.addSuppressed(again);
    }
  }

  private Segment newest() {
    return segmentsByFirstIndex.lastEntry().getValue();
  }

  /// The log then holds the entries from `start` up to `next`, exclusive.
  private void beginSegment(long start, long next) throws IOException {
    var header = new SegmentHeader(++lastNumber, start, next, salts.nextInt());
    writer.begin(header);
    synchronized (this) {
      segmentsByFirstIndex.tailMap(next, true).clear();
      if (!segmentsByFirstIndex.isEmpty()) {
        newest().endBefore(next);
      }
      segmentsByFirstIndex.put(next, new Segment(header));
      segmentsByFirstIndex.headMap(segmentsByFirstIndex.floorKey(start)).clear();
      if (next != nextIndex) {
        recent.clear();
      }
      firstIndex = start;
      nextIndex = next;
      reader.close();
    }
    deleteUnusedFiles();
  }

  private void deleteUnusedFiles() throws IOException {
    Set<String> used =
        segmentsByFirstIndex.values().stream()
            .map(segment -> segment.header.name())
            .collect(Collectors.toSet());
    for (String name : disk.list()) {
      boolean isOurs =
          SegmentHeader.numberOf(name.replace(SegmentHeader.UNFINISHED, "")).isPresent();
      if (isOurs && !used.contains(name)) {
        disk.delete(name);
      }
    }
  }

  private interface Change {
    void make() throws IOException;
  }
}
