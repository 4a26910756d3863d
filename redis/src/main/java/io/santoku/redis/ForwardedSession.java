package io.santoku.redis;

import io.santoku.engine.memory.Memory;
import io.santoku.redis.command.Client;
import io.santoku.redis.protocol.RequestParser;
import io.santoku.redis.router.Signals;

/// The session, on a shard's leader, of a client that is connected to any node. It is an ordinary
/// one, but for the [Signals].
final class ForwardedSession extends RedisSession {
  /// Whether the client has watched keys in an earlier session, of which this one knows nothing.
  private boolean hasLostWatch;

  ForwardedSession(Dispatcher dispatcher, Client client) {
    super(dispatcher, client);
  }

  @Override
  public int serve(long input, int length) {
    if (RequestParser.isInline(input)) {
      return follow(Memory.getByte(input), client()) ? 1 : length;
    }
    return super.serve(input, length);
  }

  /// Returns false if it has answered for the requests that came with the signal.
  private boolean follow(byte signal, Client client) {
    boolean isWatchWhole = !hasLostWatch && client.watcher() != null;
    hasLostWatch = signal == Signals.WATCH_MORE && !isWatchWhole;
    switch (signal) {
      case Signals.UNWATCH -> client.stopWatching();
      case Signals.WATCH_MORE -> {}
      case Signals.MULTI -> {
        client.stopWatching();
        client.startQueue();
      }
      case Signals.MULTI_WATCHED -> {
        if (!isWatchWhole) {
          client.stopWatching();
          client.reply.nilArray();
          return false;
        }
        client.startQueue();
      }
      default -> throw new IllegalArgumentException("unknown signal " + signal);
    }
    return true;
  }
}
