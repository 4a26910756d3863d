package io.santoku.redis;

import io.santoku.network.Session;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.protocol.RequestParser;

/// One connection to the Redis door.
sealed class RedisSession implements Session, Client.Owner permits RouterSession, ForwardedSession {
  final RequestParser parser = new RequestParser();

  private final BatchRunner dispatcher;
  private final Client client;

  RedisSession(BatchRunner dispatcher, Client client) {
    this.dispatcher = dispatcher;
    this.client = client;
  }

  @Override
  public Client client() {
    return client;
  }

  @Override
  public int serve(long input, int length) {
    return dispatcher.serve(client, parser, input, length);
  }

  @Override
  public void expect(long input, int length) {
    dispatcher.expect(client, input, length);
  }

  @Override
  public long queuedBytes() {
    CommandQueue queue = client.queue();
    return queue == null ? 0 : queue.bytes();
  }

  @Override
  public boolean mustLogIn() {
    return client.mustLogIn();
  }

  @Override
  public boolean holdsPlaceInLine() {
    return client.visitor().blocked() != null;
  }

  @Override
  public boolean owesReplies() {
    return client.isReplica();
  }

  @Override
  public boolean hasRequestUnderWay() {
    return client.isAtWork();
  }

  @Override
  public void close() {
    client.close();
  }
}
