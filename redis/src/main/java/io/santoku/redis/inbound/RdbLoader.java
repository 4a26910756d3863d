package io.santoku.redis.inbound;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Entry;
import io.santoku.engine.KeyRuleException;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import io.santoku.redis.protocol.Decimals;
import io.santoku.redis.rdb.Payloads;
import io.santoku.redis.rdb.RdbFileReader;
import io.santoku.redis.rdb.RdbOutput;
import io.santoku.redis.rdb.UnsupportedValueException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.LongConsumer;

/// Puts what one RDB file holds into a store that has no keys, or only finds out whether it could.
final class RdbLoader {
  enum Mode {
    /// Changes nothing.
    CHECK,
    /// For a file that commands follow, which may give an expired key a new deadline.
    KEEP_EXPIRED,
    DROP_EXPIRED
  }

  /// What a file has told.
  ///
  /// @param bytes up to the end of its checksum
  /// @param selectedDatabase the one that a primary's commands are for, until they select another
  record Outcome(long bytes, long selectedDatabase) {}

  private static final System.Logger LOG = System.getLogger(RdbLoader.class.getName());
  private static final int ITEMS_PER_TRANSACTION = 64;

  private final Playback playback;
  private final Transaction transaction;
  private final RdbFileReader reader;
  private final Mode mode;
  private final Entry entry;

  /// While it only checks, the libraries so far, in the form of `FUNCTION DUMP`.
  private final RdbOutput libraries;

  private long selectedDatabase;

  private RdbLoader(Playback playback, RdbFileReader reader, RdbOutput libraries, Mode mode) {
    this.playback = playback;
    this.transaction = playback.transaction();
    this.reader = reader;
    this.libraries = libraries;
    this.mode = mode;
    this.entry = new Entry(transaction);
  }

  /// Tells `progress` how many bytes are done, which may throw to stop it.
  static Outcome load(
      InputStream file, long fileBytes, Playback playback, Mode mode, LongConsumer progress)
      throws IOException, UnusableDataException {
    try (var reader = new RdbFileReader(file, fileBytes, playback.transaction());
        var libraries = new RdbOutput(playback.store().allocator())) {
      return new RdbLoader(playback, reader, libraries, mode).run(progress);
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    } finally {
      playback.commit();
    }
  }

  private Outcome run(LongConsumer progress) throws UnusableDataException {
    for (long items = 1; loadNext(); items++) {
      if (items % ITEMS_PER_TRANSACTION == 0) {
        playback.commit();
        progress.accept(reader.offset());
      }
    }
    long streams = reader.value().streamsWithProducers();
    if (mode == Mode.CHECK) {
      checkLibraries();
    } else if (streams > 0) {
      LOG.log(
          WARNING,
          "Santoku has no XADD IDMP, so what it remembered of its producers is left out of "
              + (streams == 1 ? "1 stream" : streams + " streams")
              + ". Their entries are all there.");
    }
    return new Outcome(reader.offset(), selectedDatabase);
  }

  private boolean loadNext() throws UnusableDataException {
    playback.begin();
    try {
      switch (reader.next()) {
        case KEY -> loadKey();
        case LIBRARY -> loadLibrary();
        case FIELD -> loadField();
        case END -> {
          return false;
        }
      }
      return true;
    } catch (MalformedDataException
        | UnsupportedValueException
        | MemoryExhaustedException failure) {
      throw new UnusableDataException(
          failure.getMessage()
              + (reader.isInValue() ? ", in " + describeKey() : "")
              + (", near byte " + reader.offset()));
    } catch (KeyRuleException refusal) {
      throw new UnusableDataException(describeKey() + " is refused: " + refusal.getMessage());
    } finally {
      reader.value().discard();
    }
  }

  private void loadKey() throws UnusableDataException {
    playback.select(reader.database());
    long deadline = reader.deadline();
    if (mode == Mode.CHECK
        || (mode == Mode.DROP_EXPIRED
            && deadline != Records.NO_DEADLINE
            && deadline < transaction.nowMillis())) {
      return;
    }
    Slice name = reader.name();
    long hash = transaction.store().hash(name.address(), name.length());
    if (entry.find(playback.database(), name.address(), name.length(), hash).exists()) {
      throw new UnusableDataException(describeKey() + " is there twice");
    }
    if (transaction.store().keyRules() == null) {
      storeKey();
    } else {
      transaction.enforcement().enforcing(this::storeKey);
    }
  }

  private void storeKey() {
    reader.value().storeAs(entry, reader.deadline(), Cause.NONE);
    if (reader.frequency() != RdbFileReader.NOT_GIVEN) {
      entry.setFrequency(reader.frequency());
    } else if (reader.idleSeconds() > 0) {
      entry.setIdleSeconds(reader.idleSeconds());
    }
  }

  private void loadLibrary() throws UnusableDataException {
    if (mode == Mode.CHECK) {
      Payloads.addLibrary(reader.text(), libraries);
    } else {
      playback.run("FUNCTION LOAD", reader.text());
    }
  }

  private void checkLibraries() throws UnusableDataException {
    if (libraries.bytes().length() > 0) {
      Payloads.endLibraries(libraries);
      playback.tryLibraries(libraries.bytes());
    }
  }

  private void loadField() throws UnusableDataException {
    Slice text = reader.text();
    switch (reader.name().toString()) {
      // Redis 4 to 6 list the scripts that the commands after the file may name by their digests.
      case "lua" -> playback.run("SCRIPT LOAD", text);
      case "repl-stream-db" -> {
        if (Decimals.isInteger(text.address(), text.length())) {
          selectedDatabase = Math.max(Decimals.parse(text.address(), text.length()), 0);
        }
      }
      default -> {}
    }
  }

  private String describeKey() {
    return "the key "
        + UnusableDataException.quote(reader.name())
        + " of database "
        + reader.database();
  }
}
