package io.santoku.engine.durability;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Store;
import io.santoku.engine.StoreCounter;
import io.santoku.engine.disk.DamageException;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.FrameReader;
import io.santoku.engine.disk.Listing;
import io.santoku.engine.memory.Allocator;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Fills an empty store from the newest sound snapshot and the logs after it.
///
/// It changes no file, so a recovery that fails, or is killed, leaves everything as it was. What is
/// to be tidied afterwards is in its [Outcome].
final class Recovery {
  private static final System.Logger LOG = System.getLogger(Recovery.class.getName());

  private static final String FORCE_ADVICE =
      " Nothing has been changed. Restore a backup, or start once with --force-recovery yes to go on without what is damaged.";

  /// What was found.
  static final class Outcome {
    /// Null if the logs reach back to an empty store.
    @Nullable FileHeader snapshot;

    long snapshotBytes;

    /// The store's count of changes once the snapshot was in.
    long changesAtSnapshot;

    long position;
    final List<DataFile> logsRead = new ArrayList<>();
    LogReader.@Nullable TornTail tornTail;
    LogReader.@Nullable LastVouch lastVouch;

    /// Files that recovery went on without, wholly or in part.
    final Set<DataFile> setAside = new LinkedHashSet<>();

    /// Logs that were begun for a snapshot that was never finished. Nothing was promised of them.
    final List<DataFile> orphans = new ArrayList<>();

    /// Whether damage was skipped, so that the files no longer add up to the data.
    boolean forced;

    /// Whether it fell back past a snapshot that may have differed from what was recovered.
    boolean missesSnapshot;

    long snapshotPosition() {
      return snapshot == null ? 0 : snapshot.position();
    }
  }

  private final Disk disk;
  private final Store store;
  private final Allocator allocator;
  private final LoadProgress progress;
  private final boolean force;
  private final long untilMillis;
  private final Outcome outcome = new Outcome();

  /// The newest damaged snapshot that a log follows, if its header can be read.
  private @Nullable FileHeader bypassed;

  /// It stops before the first transaction that is later than `untilMillis`.
  Recovery(
      Disk disk,
      Store store,
      Allocator allocator,
      LoadProgress progress,
      boolean force,
      long untilMillis) {
    this.disk = disk;
    this.store = store;
    this.allocator = allocator;
    this.progress = progress;
    this.force = force;
    this.untilMillis = untilMillis;
  }

  Outcome run(Listing listing) throws IOException {
    outcome.orphans.addAll(findOrphans(disk, listing, allocator));
    try (var replayer = new Replayer(store, allocator)) {
      for (DataFile snapshot : listing.snapshots().reversed()) {
        if (outcome.snapshot == null) {
          trySnapshot(snapshot, listing, replayer);
        }
      }
      if (outcome.snapshot == null) {
        startFromNothing(listing);
      }
      outcome.changesAtSnapshot = store.counters().lifetimeTotal(StoreCounter.CHANGES);
      readLogs(listing, replayer);
      replayer.finish();
    }
    checkThatFallingBackLostNothing();
    outcome.missesSnapshot =
        listing.snapshots().stream()
            .filter(outcome.setAside::contains)
            .anyMatch(passed -> outcome.forced || listing.logsFrom(passed.number()).isEmpty());
    return outcome;
  }

  /// Reading every header here also refuses a later format before anything is loaded.
  static List<DataFile> findOrphans(Disk disk, Listing listing, Allocator allocator)
      throws IOException {
    var orphans = new ArrayList<DataFile>();
    for (DataFile file : listing.finished()) {
      try (var frames = FrameReader.open(disk, file, allocator)) {
        if (frames.header().needsSnapshot()
            && listing.unfinished().contains(DataFile.snapshot(file.number()))) {
          orphans.add(file);
        }
      } catch (DamageException header) {
        // It is reported if the file turns out to be needed.
      }
    }
    return orphans;
  }

  private void trySnapshot(DataFile snapshot, Listing listing, Replayer replayer)
      throws IOException {
    FileHeader header = null;
    try (var frames = FrameReader.open(disk, snapshot, allocator)) {
      if (frames.header().timeMillis() > untilMillis) {
        return;
      }
      header = frames.header();
      progress.restart(frames.size() + disk.sizeOf(listing.logsFrom(snapshot.number())));
      SnapshotReader.load(
          frames, SnapshotReader.readKeyCounts(frames), replayer, allocator, progress);
      outcome.snapshot = frames.header();
      outcome.snapshotBytes = frames.size();
    } catch (DamageException damage) {
      LOG.log(WARNING, damage.getMessage() + ". Falling back on what came before it.");
      outcome.setAside.add(snapshot);
      replayer.discardAll();
      if (bypassed == null && !listing.logsFrom(snapshot.number()).isEmpty()) {
        bypassed = header;
      }
    }
  }

  private void startFromNothing(Listing listing) throws IOException {
    progress.restart(disk.sizeOf(listing.logs()));
    if (listing.snapshots().isEmpty() || logsReachBackToNothing(listing)) {
      return;
    }
    if (outcome.setAside.isEmpty()) {
      throw new IOException("The files do not reach back to " + Instant.ofEpochMilli(untilMillis));
    }
    String names =
        String.join(
            ", ", outcome.setAside.stream().map(file -> disk.describe(file.name())).toList());
    goOnDespite(
        new IOException(
            "No snapshot can be read (" + names + "), and no log reaches back before them"));
  }

  private boolean logsReachBackToNothing(Listing listing) throws IOException {
    for (DataFile log : listing.logs()) {
      try (var frames = FrameReader.open(disk, log, allocator)) {
        if (frames.next()) {
          return frames.position() == 0;
        }
      } catch (DamageException header) {
        return false;
      }
    }
    return false;
  }

  private void readLogs(Listing listing, Replayer replayer) throws IOException {
    var logs =
        new ArrayList<>(
            listing.logsFrom(outcome.snapshot == null ? 0 : outcome.snapshot.file().number()));
    logs.removeAll(outcome.orphans);
    var reader =
        new LogReader(
            disk,
            allocator,
            outcome.snapshotPosition(),
            (log, damage) -> {
              goOnDespite(damage);
              outcome.setAside.add(log);
            },
            bytes -> progress.advanceTo(progress.loadedBytes() + bytes));
    RecordReader.Visitor upToTheTime =
        (time, effects, length) -> time <= untilMillis && replayer.visit(time, effects, length);
    boolean more = true;
    while (more && !logs.isEmpty()) {
      outcome.logsRead.add(logs.removeFirst());
      more = reader.read(outcome.logsRead.getLast(), logs, upToTheTime);
    }
    outcome.position = reader.position();
    outcome.tornTail = reader.tornTail();
    outcome.lastVouch = reader.lastVouch();
    for (DataFile unread : logs) {
      if (disk.sizeOf(List.of(unread)) > FileHeader.BYTES) {
        outcome.setAside.add(unread);
      }
    }
  }

  /// A gap in the logs shows by itself only if something was written after it.
  private void checkThatFallingBackLostNothing() throws IOException {
    if (bypassed != null && outcome.position < bypassed.position() && !outcome.forced) {
      goOnDespite(
          new IOException(
              disk.describe(bypassed.file().name())
                  + " is damaged, and holds writes that no log has"));
    }
  }

  private void goOnDespite(IOException damage) throws IOException {
    if (!force) {
      throw new IOException(damage.getMessage() + "." + FORCE_ADVICE, damage);
    }
    LOG.log(WARNING, damage.getMessage() + ". Going on without it, as force-recovery asks.");
    outcome.forced = true;
  }
}
