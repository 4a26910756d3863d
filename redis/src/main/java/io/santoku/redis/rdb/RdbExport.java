package io.santoku.redis.rdb;

import io.santoku.engine.Capture;
import io.santoku.engine.Databases;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.space.StoredSpaces;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// Writes the durable databases of a store as an RDB file of one moment, while writes go on.
///
/// Small values are written as a [Capture] gives them out. Large ones come in pieces, which wait in
/// a [PieceSpool] until the capture is over, and are then put together one at a time. So it needs
/// about as much memory as the largest value takes.
public final class RdbExport {
  /// Whoever the file is for.
  public interface Watcher {
    Watcher NONE = new Watcher() {};

    /// Called at the file's moment, with every lock held. It may throw to have no file.
    default void atMoment() {}

    /// Called often. It may throw to stop the work.
    default void check() {}
  }

  /// What was written.
  ///
  /// @param position in the journal, which must be safe before anyone sees the file
  /// @param omissions a phrase for each kind of thing that the file could not hold
  public record Result(int version, long keys, long bytes, long position, List<String> omissions) {}

  private static final long LOCK_POLL_MILLIS = 100;

  private final Store store;
  private final RdbTarget target;
  private final Watcher watcher;
  private final Omissions omissions;
  private final RdbFileWriter file;
  private final PieceSpool spool;
  private final Workbench workbench;
  private long position;

  private RdbExport(
      Store store,
      RdbTarget target,
      Watcher watcher,
      Omissions omissions,
      RdbFileWriter file,
      PieceSpool spool,
      Workbench workbench) {
    this.store = store;
    this.target = target;
    this.watcher = watcher;
    this.omissions = omissions;
    this.file = file;
    this.spool = spool;
    this.workbench = workbench;
  }

  /// Fills an empty file that is open for reading too. It blocks, so it is not for an event loop.
  public static Result write(
      Store store, RdbTarget target, FileChannel channel, Path scratchDirectory, Watcher watcher)
      throws IOException {
    var omissions = new Omissions();
    try (var file = new RdbFileWriter(channel, target, omissions, store.allocator());
        var spool = new PieceSpool(scratchDirectory, store.allocator());
        var workbench = new Workbench(store.databaseCount())) {
      return new RdbExport(store, target, watcher, omissions, file, spool, workbench).run();
    } catch (UncheckedIOException failure) {
      throw Objects.requireNonNull(failure.getCause());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private Result run() throws IOException, InterruptedException {
    while (!store.captureLock().tryLock(LOCK_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      watcher.check();
    }
    try (Transaction transaction = store.newTransaction();
        var captured = new CapturedEffects(store.allocator())) {
      capture(transaction, captured);
    } finally {
      store.captureLock().unlock();
    }
    writeLargeValues();
    file.finish();
    omissions.add(Omissions.Kind.SPACES, target.hasKeys() ? StoredSpaces.count(store) : 0);
    return new Result(file.version(), file.keys(), file.size(), position, omissions.describe());
  }

  private void capture(Transaction transaction, CapturedEffects captured) throws IOException {
    var libraries = new ArrayList<GrowableBuffer>();
    try (Capture capture = begin(transaction, captured, libraries)) {
      try {
        libraries.forEach(code -> file.addLibrary(new Slice().wrap(code.address(), code.length())));
        while (capture.step()) {
          watcher.check();
          writeAll(captured.take());
        }
      } catch (IOException | RuntimeException failure) {
        captured.abandon();
        throw failure;
      }
    } finally {
      libraries.forEach(GrowableBuffer::close);
    }
    writeAll(captured.take());
  }

  /// The libraries are copied, since capturing their database would bring every space along.
  private Capture begin(
      Transaction transaction, Capture.Sink sink, List<GrowableBuffer> libraries) {
    IntPredicate includes =
        database -> target.hasKeys() && database >= 0 && store.isDurable(database);
    transaction.beginExclusive();
    try {
      watcher.atMoment();
      if (target.hasLibraries()) {
        StoredLibraries.forEachCode(
            transaction,
            code -> {
              libraries.add(new GrowableBuffer(store.allocator()));
              libraries.getLast().append(code.address(), code.length());
            });
      }
      // Reading them makes the commit tell the position of their last write.
      var databases = new Databases(transaction);
      IntStream.range(0, store.databaseCount()).filter(includes).forEach(databases::size);
      return Capture.begin(transaction, includes, sink);
    } finally {
      position = transaction.commit();
    }
  }

  private void writeAll(EffectReader effect) throws IOException {
    while (effect.next()) {
      Slice key = effect.key();
      if (effect.flags() != 0) {
        omissions.add(Omissions.Kind.FLAGS, effect.database(), key);
      }
      // An empty string may be the start of a large one.
      if (!effect.putsWholeKey() || effect.bytes().length() == 0) {
        spool.add(effect, store.hash(key.address(), key.length()));
      } else if (effect.kind() == EffectKind.PUT_STRING) {
        file.addString(effect.database(), key, effect.bytes(), effect.number());
      } else {
        workbench.apply(effect);
        workbench.moveOut(effect.database(), key, file);
      }
    }
  }

  private void writeLargeValues() throws IOException {
    var start = new EffectReader();
    try (var starts = new GrowableBuffer(store.allocator())) {
      for (int chain = 0; chain < PieceSpool.CHAINS; chain++) {
        starts.truncate(0);
        spool.readChain(
            chain,
            piece -> {
              watcher.check();
              workbench.apply(piece);
              if (piece.kind() == EffectKind.PUT_STRING
                  || piece.kind() == EffectKind.PUT_COLLECTION) {
                starts.append(piece.address(), piece.size());
              }
            });
        for (start.wrap(starts.address(), starts.length()); start.next(); ) {
          workbench.moveOut(start.database(), start.key(), file);
        }
      }
    }
  }
}
