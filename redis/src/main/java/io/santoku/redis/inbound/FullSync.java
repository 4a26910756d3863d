package io.santoku.redis.inbound;

import static java.lang.System.Logger.Level.INFO;

import io.santoku.engine.durability.Durability;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.LoadProgress;
import io.santoku.redis.inbound.RdbLoader.Mode;
import io.santoku.redis.rdb.ScratchFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/// Replaces the keys and functions with a primary's. Its copy goes to a file that has no name, and
/// is read through once before anything is deleted.
final class FullSync {
  private static final System.Logger LOG = System.getLogger(FullSync.class.getName());

  private final Playback playback;
  private final Durability durability;

  FullSync(Playback playback, Durability durability) {
    this.playback = playback;
    this.durability = durability;
  }

  /// Throws [CancellationException] if `mayCheck` or `mayLoad` turns false during that step.
  void run(
      PrimaryConnection connection,
      Path directory,
      BooleanSupplier mayCheck,
      BooleanSupplier mayLoad)
      throws IOException, UnusableDataException {
    try (FileChannel file = ScratchFiles.open(directory)) {
      connection.receiveCopy(Channels.newOutputStream(file));
      LOG.log(INFO, "Received the primary's data, " + file.size() + " bytes");
      read(file, Mode.CHECK, _ -> cancelUnless(mayCheck));
      cancelUnless(mayCheck);
      load(file, mayLoad);
    }
  }

  private void load(FileChannel file, BooleanSupplier mayLoad) throws UnusableDataException {
    LoadProgress progress = durability.progress();
    durability.beginReplacing();
    try {
      progress.restart(file.size());
      playback.run("FLUSHALL");
      playback.run("FUNCTION FLUSH");
      LongConsumer advance =
          bytes -> {
            cancelUnless(mayLoad);
            progress.advanceTo(bytes);
          };
      playback.select(read(file, Mode.KEEP_EXPIRED, advance).selectedDatabase());
    } catch (IOException | UnusableDataException failure) {
      throw new UnusableDataException(
          Failures.describe(failure)
              + ". The load is half done, so nothing is served; a restart brings the old data back");
    } finally {
      playback.commit();
    }
    durability.finishReplacing();
    LOG.log(INFO, "Loaded " + playback.store().keyCount() + " keys from the primary");
  }

  private RdbLoader.Outcome read(FileChannel file, Mode mode, LongConsumer progress)
      throws IOException, UnusableDataException {
    InputStream bytes = Channels.newInputStream(file.position(0));
    return RdbLoader.load(bytes, file.size(), playback, mode, progress);
  }

  private static void cancelUnless(BooleanSupplier mayGoOn) {
    if (!mayGoOn.getAsBoolean()) {
      throw new CancellationException();
    }
  }
}
