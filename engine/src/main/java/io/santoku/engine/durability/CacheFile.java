package io.santoku.engine.durability;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Capture;
import io.santoku.engine.EffectApplier;
import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.disk.DataFile;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.FileHeader;
import io.santoku.engine.disk.FrameReader;
import io.santoku.engine.disk.Listing;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;

/// Carries the databases that are not durable from a clean shutdown to the next start, as a
/// snapshot under a name of its own.
///
/// A stale cache is worse than a cold one. So the file is removed before anyone is served, and is
/// loaded only while the other files are as the shutdown left them. Trouble with it costs the cache
/// and nothing else.
final class CacheFile {
  private static final System.Logger LOG = System.getLogger(CacheFile.class.getName());

  private final Engine engine;
  private final Store store;
  private final DataDirectory directory;
  private final Disk disk;

  CacheFile(Engine engine, Store store, DataDirectory directory) {
    this.engine = engine;
    this.store = store;
    this.directory = directory;
    this.disk = directory.disk();
  }

  /// Whether nothing has happened since a cache file was written.
  ///
  /// @param orphans logs that count for nothing
  /// @param position how far the snapshots and logs reach
  static boolean isCurrent(
      FileHeader cache, Listing listing, List<DataFile> orphans, long position) {
    return cache.position() == position
        && listing.readable().stream()
            .filter(file -> !file.equals(cache.file()) && !orphans.contains(file))
            .allMatch(file -> file.number() < cache.file().number());
  }

  /// Whether this store writes one when it closes.
  boolean isWanted() {
    return disk.exists() && !store.nonDurableDatabases().isEmpty();
  }

  boolean hasKeysToSave() {
    return store.nonDurableDatabases().stream().anyMatch(this::hasKeys);
  }

  /// For a store that is out of use, and whose other files reach `position`.
  void write(long position) {
    if (!isWanted() || !hasKeysToSave()) {
      return;
    }
    try {
      DataFile file = DataFile.cache(directory.takeNumber());
      try {
        long bytes = writeUnfinished(file, position);
        directory.publish(file);
        LOG.log(INFO, "Wrote " + bytes + " bytes of non-durable databases for the next start");
      } finally {
        disk.delete(file.unfinishedName());
      }
    } catch (IOException | RuntimeException failure) {
      LOG.log(
          WARNING,
          "Cannot save the non-durable databases, which will start empty: "
              + Failures.describe(failure));
    }
  }

  /// Adds the newest cache file to what has been recovered, if it is sound and current. It changes
  /// no file. Returns how many keys went into databases that have since become durable.
  long load(Listing listing, Recovery.Outcome recovered, LoadProgress progress) {
    if (listing.caches().isEmpty()) {
      return 0;
    }
    DataFile file = listing.caches().getLast();
    List<Integer> filled = List.of();
    try (var frames = FrameReader.open(disk, file, engine.allocator());
        var replayer = new Replayer(store, engine.allocator())) {
      List<Long> keyCounts = SnapshotReader.readKeyCounts(frames);
      List<Integer> held =
          IntStream.range(0, Math.min(keyCounts.size(), store.databaseCount()))
              .filter(database -> keyCounts.get(database) > 0)
              .boxed()
              .toList();
      if (!isCurrent(frames.header(), listing, recovered.orphans, recovered.position)
          || held.stream().anyMatch(this::hasKeys)) {
        throw new IOException("the other files have changed since it was written");
      }
      filled = held;
      progress.restart(frames.size());
      SnapshotReader.load(frames, keyCounts, replayer, engine.allocator(), progress);
      return held.stream().filter(store::isDurable).mapToLong(keyCounts::get).sum();
    } catch (CancellationException cancelled) {
      throw cancelled;
    } catch (IOException | RuntimeException failure) {
      LOG.log(
          WARNING,
          "Starting without the non-durable databases in "
              + disk.describe(file.name())
              + ": "
              + Failures.describe(failure));
      empty(filled);
      return 0;
    }
  }

  void empty(List<Integer> databases) {
    try (var applier = new EffectApplier(store)) {
      databases.forEach(applier::flush);
    }
  }

  /// It must succeed before anyone is served, whether or not the file was loaded.
  void remove(Listing listing) throws IOException {
    try {
      directory.remove(listing.caches());
    } catch (IOException failure) {
      throw new IOException(
          "Cannot remove the cache file, which a later start would take for current: "
              + Failures.describe(failure),
          failure);
    }
  }

  private long writeUnfinished(DataFile name, long position) throws IOException {
    store.captureLock().lock();
    try (Disk.File file = disk.create(name.unfinishedName());
        var writer = new SnapshotWriter(engine.allocator());
        var transaction = store.newTransaction()) {
      var header = FileHeader.forSnapshot(name, engine.clock().millis(), position);
      Capture capture;
      transaction.beginExclusive();
      try {
        capture = Capture.begin(transaction, store.nonDurableDatabases()::contains, writer);
      } finally {
        transaction.commit();
      }
      return writer.run(capture, file, header);
    } finally {
      store.captureLock().unlock();
    }
  }

  private boolean hasKeys(int database) {
    return store.summary(database).keys() > 0;
  }
}
