package io.santoku.cluster.log;

import com.alipay.sofa.jraft.entity.LogEntry;
import io.santoku.engine.disk.DamageException;
import io.santoku.engine.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// Reads and checks a log's directory, newest segment first. It changes no file.
final class LogRecovery {
  private static final long OPEN_ENDED = Long.MAX_VALUE;
  private static final int PIECE_BYTES = 256 << 10;

  /// Those in use, oldest first.
  final List<Segment> segments = new ArrayList<>();

  /// Oldest first.
  final List<LogEntry> configurations = new ArrayList<>();

  private final Disk disk;
  private long logStart = 1;
  private boolean endsWithBareHeader;

  LogRecovery(Disk disk) throws IOException {
    this.disk = disk;
    long[] numbers =
        disk.list().stream()
            .flatMapToLong(name -> SegmentHeader.numberOf(name).stream())
            .sorted()
            .toArray();
    long end = OPEN_ENDED;
    for (int i = numbers.length - 1; i >= 0 && end > logStart; i--) {
      SegmentHeader header = SegmentHeader.read(disk, numbers[i]);
      if (end == OPEN_ENDED) {
        logStart = header.logStart();
      }
      if (header.firstIndex() < end) {
        segments.addFirst(load(header, end));
        end = header.firstIndex();
      }
    }
    if (!segments.isEmpty() && end > logStart) {
      throw new IOException(
          "A segment before %s is missing, with entries %d to %d"
              .formatted(disk.describe(segments.getFirst().header.name()), logStart, end - 1));
    }
    configurations.sort(Comparator.comparingLong(entry -> entry.getId().getIndex()));
  }

  long logStart() {
    return logStart;
  }

  /// Whether nothing was ever left in the newest segment, not even part of a write.
  boolean endsWithBareHeader() {
    return endsWithBareHeader;
  }

  private Segment load(SegmentHeader header, long end) throws IOException {
    String name = disk.describe(header.name());
    try (Disk.File file = disk.openToWrite(header.name())) {
      if (file.size() >= Integer.MAX_VALUE - EntryFormat.HEADER_BYTES) {
        throw new DamageException(name, 0, "it is larger than a segment can be");
      }
      ByteBuffer bytes = readWhole(file);
      Segment segment = scan(header, bytes, end);
      if (end == OPEN_ENDED ? hasLaterWrite(segment, bytes) : segment.nextIndex() < end) {
        throw new DamageException(
            name,
            segment.endOffset(),
            "entry "
                + segment.nextIndex()
                + " is missing or fails its checksum, and later ones follow");
      }
      if (end == OPEN_ENDED && bytes.limit() == SegmentHeader.BYTES) {
        endsWithBareHeader = true;
      } else if (end == OPEN_ENDED) {
        // A process that was killed may have written more than it synced.
        file.sync();
      }
      return segment;
    }
  }

  /// In pieces, as the JDK would keep a native buffer of the size of one read.
  private static ByteBuffer readWhole(Disk.File file) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate((int) file.size());
    for (long at = 0; at < bytes.limit(); at += PIECE_BYTES) {
      file.read(at, bytes.slice((int) at, (int) Math.min(PIECE_BYTES, bytes.limit() - at)));
    }
    return bytes.order(ByteOrder.LITTLE_ENDIAN);
  }

  private Segment scan(SegmentHeader header, ByteBuffer bytes, long end) {
    var segment = new Segment(header);
    for (long index = header.firstIndex(); index < end; index++) {
      int at = segment.endOffset();
      if (!EntryFormat.isValid(bytes, at, header.salt(), index, index)) {
        break;
      }
      if (index >= logStart && EntryFormat.isConfiguration(bytes, at)) {
        configurations.add(EntryFormat.read(bytes, at));
      }
      segment.add(EntryFormat.sizeAt(bytes, at));
    }
    return segment;
  }

  /// A crash may leave any parts of the last write. But a write begins only when the one before it
  /// is synced, so a bad entry that a later write follows was once stored.
  private static boolean hasLaterWrite(Segment segment, ByteBuffer bytes) {
    long bad = segment.nextIndex();
    for (int at = segment.endOffset(); at < bytes.limit(); at += EntryFormat.ALIGNMENT) {
      if (EntryFormat.isValid(bytes, at, segment.header.salt(), bad + 1, bad + bytes.limit())
          && EntryFormat.firstOfWrite(bytes, at) > bad) {
        return true;
      }
    }
    return false;
  }
}
