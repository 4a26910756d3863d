package io.santoku.engine.durability;

import io.santoku.engine.disk.DamageException;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.FrameReader;
import io.santoku.engine.disk.Listing;
import io.santoku.engine.memory.Allocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Reads every data file of a directory, and says what is in them and what is wrong. It changes
/// nothing, takes no lock and loads no data, so it can run beside a server.
///
/// The logs between two snapshots are a *stretch*, which starts at the first one's position. It
/// must be unbroken, but may fall short of the second one, if the log was off in between.
public final class Inspection {
  /// The findings.
  ///
  /// @param files oldest first
  /// @param startsFrom the snapshot that a server would load, if any
  /// @param obstacle why a server would refuse to start, or null
  public record Report(
      List<FileReport> files, @Nullable DataFile startsFrom, @Nullable String obstacle) {
    public List<String> damage() {
      return files.stream().flatMap(file -> file.damage().stream()).toList();
    }

    /// The first thing that is wrong, or null if all is sound.
    public @Nullable String problem() {
      return damage().isEmpty() ? obstacle : damage().getFirst();
    }

    /// The least `databases` setting with which a server would start.
    public int databasesNeeded() {
      return files.stream()
          .filter(report -> startsFrom == null || report.file().compareTo(startsFrom) >= 0)
          .mapToInt(FileReport::databasesNeeded)
          .max()
          .orElse(0);
    }
  }

  private static final long UNKNOWN = -1;

  private final FrozenDirectory disk;
  private final Listing listing;
  private final Allocator allocator;
  private final SortedMap<DataFile, FileTally> tallies = new TreeMap<>();
  private final List<DataFile> logs;
  private @Nullable FileHeader newestSoundSnapshot;

  /// The newest snapshot that a log follows. Recovery must get this far, by whatever path.
  private @Nullable FileHeader newestContinuedSnapshot;

  private Inspection(FrozenDirectory disk, Allocator allocator) {
    this.disk = disk;
    this.listing = disk.listing();
    this.allocator = allocator;
    this.logs = new ArrayList<>(listing.logs());
  }

  /// Damage is reported. It throws if a file cannot be read at all, or is of a later format.
  public static Report of(Disk disk) throws IOException {
    try (var frozen = FrozenDirectory.of(disk);
        var allocator = new Allocator()) {
      return new Inspection(frozen, allocator).run();
    }
  }

  private Report run() throws IOException {
    for (DataFile file : listing.readable()) {
      tallies.put(file, new FileTally(file, disk.sizeOf(List.of(file))));
    }
    List<DataFile> orphans = Recovery.findOrphans(disk, listing, allocator);
    for (DataFile orphan : orphans) {
      logs.remove(orphan);
      tally(orphan).notice("not used, as the snapshot that it starts from is unfinished");
    }
    long number = 0;
    // What came before the oldest snapshot may have been pruned.
    long position = listing.snapshots().isEmpty() ? 0 : UNKNOWN;
    for (DataFile snapshot : listing.snapshots()) {
      long reached = readStretch(logsBetween(number, snapshot.number()), position);
      number = snapshot.number();
      position = readSnapshot(snapshot);
      if (reached != UNKNOWN && reached < position) {
        explainJump(snapshot, reached, position);
      }
    }
    long end = readStretch(logsBetween(number, Long.MAX_VALUE), position);
    for (DataFile cache : listing.caches()) {
      readCache(cache, orphans, end);
    }
    return new Report(
        tallies.values().stream().map(FileTally::report).toList(),
        newestSoundSnapshot == null ? null : newestSoundSnapshot.file(),
        findObstacle());
  }

  /// Returns its position.
  private long readSnapshot(DataFile snapshot) throws IOException {
    long position = UNKNOWN;
    try (var frames = FrameReader.open(disk, snapshot, allocator)) {
      position = frames.header().position();
      if (!listing.logsFrom(snapshot.number()).isEmpty()) {
        newestContinuedSnapshot = frames.header();
      }
      tally(snapshot).sawTime(frames.header().timeMillis());
      SnapshotReader.readKeyCounts(frames);
      SnapshotReader.readRecords(frames, allocator, tally(snapshot), _ -> {});
      newestSoundSnapshot = frames.header();
    } catch (DamageException damage) {
      noteDamage(snapshot, damage);
    }
    return position;
  }

  private void readCache(DataFile cache, List<DataFile> orphans, long position) throws IOException {
    try (var frames = FrameReader.open(disk, cache, allocator)) {
      tally(cache).sawTime(frames.header().timeMillis());
      SnapshotReader.readKeyCounts(frames);
      SnapshotReader.readRecords(frames, allocator, tally(cache), _ -> {});
      tally(cache)
          .notice(
              CacheFile.isCurrent(frames.header(), listing, orphans, position)
                  ? "databases that are not durable, which the next start loads and removes"
                  : "not used, as the other files have changed since it was written");
    } catch (DamageException damage) {
      noteDamage(cache, damage);
      tally(cache).notice("not used, so the databases that are not durable start empty");
    }
  }

  /// Returns the position reached.
  private long readStretch(List<DataFile> stretch, long start) throws IOException {
    if (stretch.isEmpty()) {
      return start;
    }
    long position = start == UNKNOWN ? firstPosition(stretch) : start;
    var reader = new LogReader(disk, allocator, Math.max(position, 0), this::noteDamage, _ -> {});
    for (int i = 0; i < stretch.size(); i++) {
      DataFile log = stretch.get(i);
      List<DataFile> later = stretch.subList(i + 1, stretch.size());
      reader.read(log, later, tally(log));
      LogReader.TornTail tail = reader.tornTail();
      if (tail != null) {
        tally(log)
            .notice(
                "a torn tail of %d bytes at offset %d, as a crash or a write under way leaves"
                    .formatted(tail.bytes(), tail.offset()));
        later.forEach(unread -> tally(unread).notice("not used, as it follows a torn tail"));
        break;
      }
    }
    return position == UNKNOWN ? UNKNOWN : reader.position();
  }

  private long firstPosition(List<DataFile> stretch) throws IOException {
    for (DataFile log : stretch) {
      try (var frames = FrameReader.open(disk, log, allocator)) {
        if (frames.next()) {
          return frames.position();
        }
      } catch (DamageException header) {
        // It is reported when the log is read.
      }
    }
    return UNKNOWN;
  }

  private void explainJump(DataFile snapshot, long from, long to) throws IOException {
    DataFile log = DataFile.log(snapshot.number());
    if (!wasLoggedThrough(log)) {
      tally(snapshot)
          .notice("it holds changes that no log has, such as any made while the log was off");
    } else if (tallies.headMap(snapshot).values().stream().noneMatch(FileTally::isDamaged)) {
      tally(log)
          .damage(
              "The %d bytes of log before %s are missing, from position %d"
                  .formatted(to - from, disk.describe(log.name()), from));
    }
  }

  /// Whether this log took over from one that was running.
  private boolean wasLoggedThrough(DataFile log) throws IOException {
    if (!logs.contains(log)) {
      return false;
    }
    try (var frames = FrameReader.open(disk, log, allocator)) {
      return !frames.header().needsSnapshot();
    } catch (DamageException header) {
      return false;
    }
  }

  /// Takes the path that [Recovery] would, which may cross from one stretch into the next.
  private @Nullable String findObstacle() throws IOException {
    FileHeader snapshot = newestSoundSnapshot;
    List<DataFile> needed =
        logsBetween(snapshot == null ? 0 : snapshot.file().number(), Long.MAX_VALUE);
    if (snapshot == null && !listing.snapshots().isEmpty() && firstPosition(needed) != 0) {
      return "No snapshot can be read, and no log reaches back before them";
    }
    try {
      long reached =
          LogScan.run(disk, allocator, snapshot, needed, new FileTally(DataFile.log(0), 0));
      FileHeader goal = newestContinuedSnapshot;
      return goal == null || reached >= goal.position()
          ? null
          : disk.describe(goal.file().name()) + " is damaged, and holds writes that no log has";
    } catch (DamageException damage) {
      return damage.getMessage();
    }
  }

  private List<DataFile> logsBetween(long first, long end) {
    return logs.stream().filter(log -> log.number() >= first && log.number() < end).toList();
  }

  private void noteDamage(DataFile file, DamageException damage) {
    tally(file).damage(Failures.describe(damage));
  }

  private FileTally tally(DataFile file) {
    return Objects.requireNonNull(tallies.get(file));
  }
}
