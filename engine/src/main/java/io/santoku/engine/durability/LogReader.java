package io.santoku.engine.durability;

import io.santoku.engine.disk.DamageException;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.FrameKind;
import io.santoku.engine.disk.FrameReader;
import io.santoku.engine.disk.Frames;
import io.santoku.engine.memory.Allocator;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Reads the records of consecutive logs, and tells a torn tail from damage. It changes no file.
///
/// Where the records stop making sense, it looks for a later frame that vouches for that point. If
/// there is one, the bytes were once whole and this is damage. If not, a crash tore the last write.
final class LogReader {
  /// Where the last whole record ends. From there on, nothing was ever safe.
  record TornTail(DataFile log, long offset, long bytes) {}

  /// The last frame that vouches for all before it. Nothing shows that the rest was ever synced.
  record LastVouch(DataFile log, long offset) {}

  /// Decides what becomes of damage: throwing stops the reading, and returning skips it.
  interface DamageHandler {
    void found(DataFile log, DamageException damage) throws IOException;
  }

  private final Disk disk;
  private final Allocator allocator;
  private final DamageHandler onDamage;
  private final LongConsumer progress;

  /// The position after the last whole record.
  private long position;

  private boolean followsDamage;
  private @Nullable TornTail tornTail;
  private @Nullable LastVouch lastVouch;

  /// `progress` is told how many more bytes have been read.
  LogReader(
      Disk disk,
      Allocator allocator,
      long position,
      DamageHandler onDamage,
      LongConsumer progress) {
    this.disk = disk;
    this.allocator = allocator;
    this.position = position;
    this.onDamage = onDamage;
    this.progress = progress;
  }

  long position() {
    return position;
  }

  @Nullable LastVouch lastVouch() {
    return lastVouch;
  }

  @Nullable TornTail tornTail() {
    return tornTail;
  }

  /// Reads one log, given those after it. False if there is no going on: the visitor has had
  /// enough, or this one has a torn tail.
  boolean read(DataFile log, List<DataFile> later, RecordReader.Visitor visitor)
      throws IOException {
    FrameReader opened;
    try {
      opened = FrameReader.open(disk, log, allocator);
    } catch (DamageException header) {
      skip(log, header);
      return true;
    }
    try (FrameReader frames = opened;
        var records = new RecordReader(allocator)) {
      return readFrames(frames, records, later, visitor);
    }
  }

  private boolean readFrames(
      FrameReader frames, RecordReader records, List<DataFile> later, RecordReader.Visitor visitor)
      throws IOException {
    DataFile log = frames.header().file();
    long expected = position;
    long recordOffset = FileHeader.BYTES;
    while (true) {
      boolean found = followsDamage ? skipToRecordStart(frames) : frames.next();
      if (found && followsDamage) {
        followsDamage = false;
        expected = frames.position();
      }
      if (!records.isInsideRecord()) {
        recordOffset = frames.offset();
        if (!found && frames.isAtEnd()) {
          return true;
        }
      }
      if (!found || frames.position() != expected || !records.expects(frames.kind())) {
        DamageException damage =
            frames.damage(
                found
                    ? "the records before this one are missing"
                    : "a frame is cut short or fails its checksum");
        if (!isVouchedFor(expected, log, frames.offset(), later)) {
          tornTail = new TornTail(log, recordOffset, frames.size() - recordOffset);
          return false;
        }
        skip(log, damage);
        records.close();
        if (!found || !records.expects(frames.kind())) {
          continue;
        }
        followsDamage = false;
      }
      if (frames.vouched() >= frames.position()) {
        lastVouch = new LastVouch(log, frames.offset());
      }
      expected = frames.position() + frames.length();
      progress.accept(Frames.HEADER_BYTES + (long) frames.length());
      try {
        if (!records.read(frames, visitor)) {
          return false;
        }
      } catch (DamageException malformed) {
        skip(log, malformed);
      }
      if (!records.isInsideRecord()) {
        position = expected;
      }
    }
  }

  private void skip(DataFile log, DamageException damage) throws IOException {
    onDamage.found(log, damage);
    followsDamage = true;
  }

  private static boolean skipToRecordStart(FrameReader frames) throws IOException {
    while (frames.skipToNext()) {
      if (frames.kind() == FrameKind.RECORDS || frames.kind() == FrameKind.FIRST_PIECE) {
        return true;
      }
    }
    return false;
  }

  private boolean isVouchedFor(long lost, DataFile log, long offset, List<DataFile> later)
      throws IOException {
    boolean vouched = vouchesFor(lost, log, offset);
    for (int i = 0; i < later.size() && !vouched; i++) {
      vouched = vouchesFor(lost, later.get(i), 0);
    }
    return vouched;
  }

  private boolean vouchesFor(long lost, DataFile log, long offset) throws IOException {
    try (var frames = FrameReader.open(disk, log, allocator)) {
      frames.seek(offset);
      while (frames.skipToNext()) {
        if (frames.vouched() > lost) {
          return true;
        }
      }
      return false;
    } catch (DamageException header) {
      return true; // No crash leaves a bad header, so more than a crash has happened.
    }
  }
}
