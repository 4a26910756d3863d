package io.santoku.engine.durability;

import io.santoku.engine.disk.DataFile;
import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.space.StoredSpaces;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/// Gathers a [FileReport]. It decodes every effect that it is shown, and applies none.
final class FileTally implements RecordReader.Visitor {
  private static final int FLUSHES_KEPT = 20;

  private final DataFile file;
  private final long bytes;
  private final EffectReader effect = new EffectReader();
  private final EffectCheck check = new EffectCheck();
  private final Deque<FileReport.Flush> lastFlushes = new ArrayDeque<>();
  private final List<String> notices = new ArrayList<>();
  private final List<String> damage = new ArrayList<>();
  private long transactions;
  private long puts;
  private long spaces;
  private long firstMillis;
  private long lastMillis;
  private long flushCount;
  private int databasesNeeded;

  FileTally(DataFile file, long bytes) {
    this.file = file;
    this.bytes = bytes;
  }

  @Override
  public boolean visit(long timeMillis, long effects, int length) {
    check.check(effects, length, file.kind() != DataFile.Kind.LOG);
    var flushed = new ArrayList<Integer>();
    effect.wrap(effects, length);
    while (effect.next()) {
      if (effect.kind() == EffectKind.FLUSH) {
        flushed.add(effect.database());
      } else if (effect.highestDatabase() >= 0) {
        puts +=
            effect.kind() == EffectKind.PUT_STRING || effect.kind() == EffectKind.PUT_COLLECTION
                ? 1
                : 0;
        databasesNeeded = Math.max(databasesNeeded, effect.highestDatabase() + 1);
      } else if (effect.kind() == EffectKind.PUT_COLLECTION
          && file.kind() != DataFile.Kind.LOG
          && StoredSpaces.holdsTuples(effect.database(), effect.key())) {
        spaces++;
      }
    }
    if (length > 0 && file.kind() == DataFile.Kind.LOG) {
      transactions++;
      sawTime(timeMillis);
    }
    if (!flushed.isEmpty()) {
      flushCount++;
      lastFlushes.addLast(new FileReport.Flush(timeMillis, List.copyOf(flushed)));
      if (lastFlushes.size() > FLUSHES_KEPT) {
        lastFlushes.removeFirst();
      }
    }
    return true;
  }

  void sawTime(long millis) {
    firstMillis = firstMillis == 0 ? millis : Math.min(firstMillis, millis);
    lastMillis = Math.max(lastMillis, millis);
  }

  void notice(String text) {
    notices.add(text);
  }

  void damage(String text) {
    damage.add(text);
  }

  boolean isDamaged() {
    return !damage.isEmpty();
  }

  FileReport report() {
    return new FileReport(
        file,
        bytes,
        file.kind() == DataFile.Kind.LOG ? transactions : puts,
        spaces,
        firstMillis,
        lastMillis,
        flushCount,
        List.copyOf(lastFlushes),
        databasesNeeded,
        List.copyOf(notices),
        List.copyOf(damage));
  }
}
