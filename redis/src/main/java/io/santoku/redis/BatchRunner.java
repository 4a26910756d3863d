package io.santoku.redis;

import io.santoku.network.Worker;
import io.santoku.redis.command.Client;
import io.santoku.redis.protocol.RequestParser;

/// What runs a [RedisSession]'s requests. All the sessions of an event loop share one.
interface BatchRunner extends Worker.Local {
  /// Runs one batch of a client's requests, and returns how many bytes they took.
  int serve(Client client, RequestParser parser, long input, int length);

  /// See [Session#expect].
  default void expect(Client client, long input, int length) {}
}
