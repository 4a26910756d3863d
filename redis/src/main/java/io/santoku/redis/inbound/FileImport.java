package io.santoku.redis.inbound;

import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Threads;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.LoadProgress;
import io.santoku.lua.Interpreter;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.inbound.RdbLoader.Mode;
import io.santoku.redis.rdb.RdbFileReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/// Loads [RedisFiles], which it only reads, into an empty store that nobody else uses.
public final class FileImport {
  private static final System.Logger LOG = System.getLogger(FileImport.class.getName());

  private final RedisFiles source;
  private final Playback playback;
  private final LoadProgress progress = new LoadProgress();

  /// Of the files before this one.
  private long doneBytes;

  private FileImport(RedisFiles source, Playback playback) {
    this.source = source;
    this.playback = playback;
  }

  /// If it throws, the store has only a part of the data.
  public static void run(RedisFiles source, ServerState server) throws IOException {
    var task =
        new FutureTask<Void>(() -> {
          try (var playback = new Playback(server, "import")) {
            new FileImport(source, playback).loadAll();
          }
          return null;
        });
    var thread = new Thread(null, task, "santoku-import", Interpreter.STACK_BYTES);
    thread.start();
    Threads.joinUninterruptibly(thread);
    if (task.state() == Future.State.FAILED) {
      throw new IOException(Failures.describe(task.exceptionNow()), task.exceptionNow());
    }
  }

  private void loadAll() throws IOException {
    long totalBytes = 0;
    for (Path file : source.files()) {
      totalBytes += Files.size(file);
    }
    progress.restart(totalBytes);
    for (Path file : source.files()) {
      try (FileChannel channel = FileChannel.open(file)) {
        load(file, channel);
        doneBytes += channel.size();
      } catch (UnusableDataException unusable) {
        throw new IOException("Cannot import " + file + ": " + unusable.getMessage(), unusable);
      }
    }
  }

  private void load(Path file, FileChannel channel) throws IOException, UnusableDataException {
    InputStream bytes = Channels.newInputStream(channel);
    long offset = 0;
    if (!source.isLog() || RdbFileReader.recognizes(file)) {
      Mode mode = source.isLog() ? Mode.KEEP_EXPIRED : Mode.DROP_EXPIRED;
      offset = RdbLoader.load(bytes, channel.size(), playback, mode, this::advanceTo).bytes();
    }
    if (source.isLog()) {
      channel.position(offset);
      play(file, bytes, offset);
    } else if (offset < channel.size()) {
      LOG.log(
          WARNING,
          "As in Redis, the %d bytes after the end of the data in %s are left out"
              .formatted(channel.size() - offset, file));
    }
  }

  private void play(Path file, InputStream commands, long start)
      throws IOException, UnusableDataException {
    playback.select(0);
    try (var feed = new CommandFeed(playback, start)) {
      try {
        while (feed.playFrom(commands)) {
          advanceTo(feed.offset());
        }
      } catch (UnusableDataException unusable) {
        throw new UnusableDataException(unusable.getMessage() + ", at byte " + feed.offset());
      }
      if (feed.waitingBytes() == 0) {
        return;
      }
      String ending = feed.isInMulti() ? "a MULTI that has no EXEC" : "an unfinished command";
      if (!file.equals(source.files().getLast())) {
        throw new UnusableDataException("it ends in " + ending + ", and is not the last file");
      }
      LOG.log(
          WARNING,
          "%s ends in %s. As in Redis, its last %d bytes are left out."
              .formatted(file, ending, feed.waitingBytes()));
    }
  }

  private void advanceTo(long offset) {
    progress.advanceTo(doneBytes + offset);
  }
}
