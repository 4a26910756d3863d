package io.santoku.engine.durability;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.disk.DamageException;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FrameReader;
import io.santoku.engine.disk.Listing;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.space.StoredSpaces;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/// Recovers one directory into memory, up to a chosen time, and writes the result into another as a
/// single snapshot. The source is only read, and a server may be using it.
public final class Restore {
  /// What was written.
  ///
  /// @param spaces how many have tuples, apart from the system's
  /// @param reachedMillis the time of the last write or snapshot that went into it; zero if the
  ///   source has never held any
  public record Result(long keys, long spaces, long bytes, long reachedMillis) {}

  /// For `untilMillis`: everything.
  public static final long TO_THE_END = Long.MAX_VALUE;

  private static final DurabilityPolicy UNLOGGED =
      new DurabilityPolicy(false, SyncMode.NO, List.of(), 0, 0, 1, false);

  private final FrozenDirectory source;
  private final Engine engine;
  private final long untilMillis;

  private Restore(FrozenDirectory source, Engine engine, long untilMillis) {
    this.source = source;
    this.engine = engine;
    this.untilMillis = untilMillis;
  }

  /// It stops before the first transaction that is later than `untilMillis`. The destination must
  /// hold no data, and loses any [CacheFile]. `maxDatabases` costs next to nothing, and does not
  /// bind whoever loads the result.
  public static Result run(Disk source, Disk destination, long untilMillis, int maxDatabases)
      throws IOException {
    Backup.refuseIfIncomplete(source);
    Backup.refuseIfIncomplete(destination);
    // The snapshot is dated by the moment that it shows, not by when it was written.
    var clockMillis = new AtomicLong();
    try (var frozen = FrozenDirectory.of(source);
        var directory = new DataDirectory(destination);
        var engine = new Engine(() -> Instant.ofEpochMilli(clockMillis.get()))) {
      frozen.requireDurableData();
      Listing present = directory.claim();
      if (!present.isEmpty()) {
        throw new IOException(destination.describe("") + " already holds data");
      }
      var log = new Log(engine, () -> UNLOGGED);
      Store store = engine.openStore(maxDatabases, log);
      store.setLoading(true);
      var restore = new Restore(frozen, engine, untilMillis);
      Recovery.Outcome outcome = restore.recoverInto(store);
      clockMillis.set(restore.timeReached(outcome));
      directory.remove(present.caches());
      try (var checkpoints = new Checkpoints(engine, store, log, directory)) {
        // Past zero, which would claim that a later log starts from an empty store.
        checkpoints.startFrom(outcome.position + 1);
        return new Result(
            store.keyCount(),
            StoredSpaces.count(store),
            checkpoints.take(false).bytes(),
            clockMillis.get());
      }
    }
  }

  /// Recovers all of a directory into an empty store, and writes nothing. Returns whether it has
  /// passed over a [CacheFile].
  public static boolean intoMemory(Disk source, Engine engine, Store store) throws IOException {
    Backup.refuseIfIncomplete(source);
    try (var frozen = FrozenDirectory.of(source)) {
      frozen.requireDurableData();
      store.setLoading(true);
      new Restore(frozen, engine, TO_THE_END).recoverInto(store);
      return !frozen.listing().caches().isEmpty();
    }
  }

  private Recovery.Outcome recoverInto(Store store) throws IOException {
    try {
      return new Recovery(source, store, engine.allocator(), new LoadProgress(), false, untilMillis)
          .run(withoutLaterLogs());
    } catch (IOException failure) {
      // Recovery's advice is for someone who is starting a server.
      throw failure.getCause() instanceof IOException cause ? cause : failure;
    }
  }

  /// Leaves out the logs after a snapshot that is too late. If the log was off before it, the jump
  /// to them would pass for damage.
  private Listing withoutLaterLogs() throws IOException {
    Listing all = source.listing();
    List<DataFile> logs = all.logs();
    for (DataFile snapshot : all.snapshots().reversed()) {
      try (var frames = FrameReader.open(source, snapshot, engine.allocator())) {
        if (frames.header().timeMillis() <= untilMillis) {
          break;
        }
        logs = logs.stream().filter(log -> log.number() < snapshot.number()).toList();
      } catch (DamageException header) {
        // Recovery reports it, and falls back.
      }
    }
    return new Listing(all.snapshots(), logs, all.caches(), all.unfinished(), all.nextNumber());
  }

  private long timeReached(Recovery.Outcome outcome) throws IOException {
    Allocator allocator = engine.allocator();
    var reached = new AtomicLong(outcome.snapshot == null ? 0 : outcome.snapshot.timeMillis());
    RecordReader.Visitor noteTime =
        (timeMillis, _, length) -> {
          if (timeMillis <= untilMillis && length > 0) {
            reached.accumulateAndGet(timeMillis, Math::max);
          }
          return timeMillis <= untilMillis;
        };
    LogScan.run(source, allocator, outcome.snapshot, outcome.logsRead, noteTime);
    if (reached.get() == 0 && untilMillis != TO_THE_END) {
      throw new IOException("The files do not reach back to " + Instant.ofEpochMilli(untilMillis));
    }
    return reached.get();
  }
}
