package io.santoku.memcached;

import io.santoku.engine.memory.Memory;
import io.santoku.memcached.request.KeyList;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Parser;
import io.santoku.memcached.request.Request;
import io.santoku.network.Connection;
import io.santoku.network.Guest;
import io.santoku.network.Session;
import org.jspecify.annotations.Nullable;

/// One connection to the Memcached door, and where it is in its input.
final class MemcachedSession implements Session {
  final Connection connection;

  private final BatchRunner dispatcher;
  private final Guest guest;

  /// The first byte chooses it.
  private @Nullable Parser parser;

  private @Nullable KeyList openKeys;
  private long bytesToSkip;
  private boolean skipsLine;

  MemcachedSession(BatchRunner dispatcher, Connection connection, Guest guest) {
    this.dispatcher = dispatcher;
    this.connection = connection;
    this.guest = guest;
  }

  @Override
  public int serve(long input, int length) {
    if (parser == null) {
      parser = dispatcher.parserFor(input);
    }
    return isSkipping() ? skip(input, length) : dispatcher.serve(this, parser, input, length);
  }

  @Override
  public void expect(long input, int length) {
    if (parser != null && !isSkipping()) {
      dispatcher.expect(parser, openKeys, input, length);
    }
  }

  @Override
  public long queuedBytes() {
    return 0;
  }

  @Override
  public boolean mustLogIn() {
    return guest.mustLogIn();
  }

  @Override
  public Guest guest() {
    return guest;
  }

  @Override
  public void close() {
    dispatcher.sessionClosed();
    guest.close();
  }

  /// The list of keys that the next input is in the middle of, if any.
  @Nullable KeyList openKeys() {
    return openKeys;
  }

  /// Moves past a request that has been answered. Returns false if what was parsed after it must be
  /// dropped, as an error ends a list of keys.
  boolean movePast(Request request) {
    if (request.failure == null) {
      openKeys = request.moreKeys;
      return true;
    }
    openKeys = null;
    skipsLine = request.moreKeys != null;
    bytesToSkip = request.bytesToSkip;
    if (request.has(Option.CLOSES)) {
      connection.closeAfterReplies();
    }
    return !isSkipping();
  }

  private boolean isSkipping() {
    return bytesToSkip != 0 || skipsLine;
  }

  private int skip(long input, int length) {
    if (!skipsLine) {
      int skipped = (int) Math.min(bytesToSkip, length);
      bytesToSkip -= skipped;
      return skipped;
    }
    int skipped = 0;
    while (skipsLine && skipped < length) {
      skipsLine = Memory.getByte(input + skipped++) != '\n';
    }
    return skipped;
  }
}
