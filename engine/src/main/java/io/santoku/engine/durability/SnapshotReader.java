package io.santoku.engine.durability;

import io.santoku.engine.disk.FrameKind;
import io.santoku.engine.disk.FrameReader;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Allocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/// Reads a snapshot from start to end. Anything amiss is a [DamageException].
final class SnapshotReader {
  private SnapshotReader() {}

  /// Call it first.
  static List<Long> readKeyCounts(FrameReader frames) throws IOException {
    if (!frames.next() || frames.kind() != FrameKind.KEY_COUNTS) {
      throw frames.damage("its first frame is unreadable");
    }
    var counts = new ArrayList<Long>();
    var numbers = new VarintReader();
    numbers.wrap(frames.payload(), frames.length());
    try {
      while (numbers.remaining() > 0) {
        counts.add(numbers.next());
      }
    } catch (MalformedDataException malformed) {
      throw frames.damage(String.valueOf(malformed.getMessage()));
    }
    return counts;
  }

  /// Puts all that follows the key counts into databases that are empty.
  static void load(
      FrameReader frames,
      List<Long> keyCounts,
      Replayer replayer,
      Allocator allocator,
      LoadProgress progress)
      throws IOException {
    for (int database = 0; database < keyCounts.size(); database++) {
      replayer.makeRoomFor(database, Math.min(keyCounts.get(database), frames.size()));
    }
    readRecords(frames, allocator, replayer::visitSnapshot, progress::advanceTo);
    replayer.finish();
  }

  /// `progress` is told the offset reached.
  static void readRecords(
      FrameReader frames, Allocator allocator, RecordReader.Visitor visitor, LongConsumer progress)
      throws IOException {
    try (var records = new RecordReader(allocator)) {
      for (long position = 0; frames.next(); position += frames.length()) {
        if (frames.position() == position
            && frames.kind() == FrameKind.END
            && !records.isInsideRecord()) {
          return;
        }
        if (frames.position() != position || !records.expects(frames.kind())) {
          throw frames.damage("a frame is out of order");
        }
        records.read(frames, visitor);
        progress.accept(frames.offset());
      }
      throw frames.damage(
          frames.isAtEnd() ? "it ends too soon" : "a frame is cut short or fails its checksum");
    }
  }
}
