package io.santoku.redis.pubsub;

/// The three separate name spaces that a client can subscribe in, with the words of their pushes.
public enum TopicKind {
  CHANNEL("subscribe", "unsubscribe", "message"),
  PATTERN("psubscribe", "punsubscribe", "pmessage"),
  SHARD_CHANNEL("ssubscribe", "sunsubscribe", "smessage");

  final String subscribed;
  final String unsubscribed;
  final String message;

  TopicKind(String subscribed, String unsubscribed, String message) {
    this.subscribed = subscribed;
    this.unsubscribed = unsubscribed;
    this.message = message;
  }
}
