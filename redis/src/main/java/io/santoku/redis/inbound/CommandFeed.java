package io.santoku.redis.inbound;

import io.santoku.engine.Entry;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.redis.protocol.ProtocolException;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.protocol.RequestParser;
import java.io.IOException;
import java.io.InputStream;

/// Plays the commands of an AOF file or of a primary, as their bytes come. A `MULTI` is kept back
/// until its `EXEC` is there, and then played in one transaction.
final class CommandFeed implements AutoCloseable {
  private static final int CHUNK_BYTES = 64 << 10;
  private static final int KEPT_BYTES = 4 * CHUNK_BYTES;
  private static final int MAX_ANNOTATION_BYTES = 1 << 10;

  /// Sharing a transaction saves its cost, but keeps readers from the keys for longer.
  private static final int COMMANDS_PER_TRANSACTION = 64;

  private final Playback playback;
  private final GrowableBuffer buffer;
  private final byte[] chunk = new byte[CHUNK_BYTES];
  private final RequestParser parser = new RequestParser();
  private final Request request = new Request();
  private long offset;

  // Places in the buffer. They differ only inside a MULTI.
  private int played;
  private int parsed;

  private int uncommitted;
  private boolean isAskedForOffset;

  /// Starts to count bytes at `offset`.
  CommandFeed(Playback playback, long offset) {
    this.playback = playback;
    this.buffer = new GrowableBuffer(playback.store().allocator());
    this.offset = offset;
    parser.setLimits(Entry.MAX_STRING_BYTES, true);
  }

  /// The end of the last command that was played.
  long offset() {
    return offset;
  }

  /// What has been read and cannot be played yet.
  int waitingBytes() {
    return buffer.length() - played;
  }

  boolean isInMulti() {
    return parsed > played;
  }

  /// Whether `REPLCONF GETACK` has been played since the last call.
  boolean takeRequestForOffset() {
    boolean wasAsked = isAskedForOffset;
    isAskedForOffset = false;
    return wasAsked;
  }

  /// Reads once, and plays and commits all that is then complete. Returns false at the end.
  boolean playFrom(InputStream source) throws IOException, UnusableDataException {
    int count = source.read(chunk);
    if (count < 0) {
      return false;
    }
    try {
      dropPlayed();
      Memory.copy(chunk, 0, buffer.extend(count), count);
      while (parsed < buffer.length() && takeNext()) {
        if (uncommitted >= COMMANDS_PER_TRANSACTION) {
          commit();
        }
      }
    } catch (ProtocolException | MemoryExhaustedException failure) {
      throw new UnusableDataException(
          UnusableDataException.printable(Failures.describe(failure)).replaceFirst("^ERR ", ""));
    } finally {
      commit();
    }
    return true;
  }

  @Override
  public void close() {
    buffer.close();
  }

  private void dropPlayed() {
    if (played == buffer.length()) {
      buffer.clear(KEPT_BYTES);
    } else if (played > 0) {
      buffer.removeFirst(played);
    }
    parsed -= played;
    played = 0;
  }

  /// Returns false if it is not all there.
  private boolean takeNext() throws ProtocolException, UnusableDataException {
    boolean wasInMulti = isInMulti();
    int bytes = parseAt(parsed);
    if (bytes == RequestParser.INCOMPLETE) {
      return false;
    }
    parsed += bytes;
    if (wasInMulti && is("exec")) {
      // Nothing of it is played if a command is unknown.
      forEachQueued(playback::resolve);
      forEachQueued(this::run);
    } else if (wasInMulti || is("multi")) {
      return true;
    } else if (is("replconf")) {
      isAskedForOffset |= request.count() > 1 && request.is(1, "getack");
    } else if (request.count() > 0) {
      run(request);
    }
    offset += parsed - played;
    played = parsed;
    return true;
  }

  private void forEachQueued(Step step) throws ProtocolException, UnusableDataException {
    for (int at = played; at < parsed; ) {
      at += parseAt(at);
      if (request.count() > 0 && !is("multi") && !is("exec")) {
        step.take(request);
      }
    }
  }

  private void run(Request command) throws UnusableDataException {
    playback.run(command);
    uncommitted++;
  }

  private void commit() {
    playback.commit();
    uncommitted = 0;
  }

  private boolean is(String name) {
    return request.count() > 0 && request.is(0, name);
  }

  /// An annotation, such as the time in an AOF file, is an empty request.
  private int parseAt(int place) throws ProtocolException, UnusableDataException {
    long start = buffer.address() + place;
    int available = buffer.length() - place;
    if (!RequestParser.isInline(start)) {
      return parser.parse(start, start + available, request);
    }
    request.clear();
    for (int i = 0; Memory.getByte(start) == '#' && i < MAX_ANNOTATION_BYTES; i++) {
      if (i == available) {
        return RequestParser.INCOMPLETE;
      } else if (Memory.getByte(start + i) == '\n') {
        return i + 1;
      }
    }
    throw new UnusableDataException("what should be a command is not one");
  }

  private interface Step {
    void take(Request command) throws UnusableDataException;
  }
}
