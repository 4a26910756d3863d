package io.santoku.redis.pubsub;

import io.santoku.network.Connection;
import io.santoku.redis.protocol.Reply;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One client's subscriptions. Its event loop owns it; other threads may ask for counts and names.
public final class Subscriber {
  private final Broker broker;
  private final Connection connection;
  private final Reply reply;
  private final boolean hearsEvents;
  private final Map<String, Subscription> channels = newMap();
  private final Map<String, Subscription> patterns = newMap();
  private final Map<String, Subscription> shardChannels = newMap();

  /// @param hearsEvents whether it gets the keyspace events that its names match
  public Subscriber(Broker broker, Connection connection, Reply reply, boolean hearsEvents) {
    this.broker = broker;
    this.connection = connection;
    this.reply = reply;
    this.hearsEvents = hearsEvents;
  }

  public boolean isEmpty() {
    return channels.isEmpty() && patterns.isEmpty() && shardChannels.isEmpty();
  }

  public int count(TopicKind kind) {
    return of(kind).size();
  }

  public List<String> names(TopicKind kind) {
    return List.copyOf(of(kind).keySet());
  }

  /// Subscribes, unless it has already, and confirms it.
  public void subscribe(TopicKind kind, String name) {
    of(kind).computeIfAbsent(name, _ -> broker.add(kind, name, connection, reply, hearsEvents));
    confirm(kind, kind.subscribed, name);
  }

  /// Unsubscribes, if it was subscribed, and confirms it.
  public void unsubscribe(TopicKind kind, String name) {
    Subscription subscription = of(kind).remove(name);
    if (subscription != null) {
      end(kind, subscription);
    }
    confirm(kind, kind.unsubscribed, name);
  }

  public void unsubscribeFromAll(TopicKind kind) {
    if (of(kind).isEmpty()) {
      confirm(kind, kind.unsubscribed, null);
    }
    for (String name : names(kind)) {
      unsubscribe(kind, name);
    }
  }

  /// Ends every subscription without a word.
  public void clear() {
    for (TopicKind kind : TopicKind.values()) {
      of(kind).values().forEach(subscription -> end(kind, subscription));
      of(kind).clear();
    }
  }

  /// A publisher that counted this subscriber gets through, unless `EXEC`'s reply is in the way.
  private void end(TopicKind kind, Subscription subscription) {
    broker.remove(kind, subscription);
    connection.deliverParcels();
    subscription.end();
  }

  /// Confirmations are pushes, so `CLIENT REPLY` does not silence them.
  private void confirm(TopicKind kind, String word, @Nullable String name) {
    boolean wasMuted = reply.buffer().setMuted(false);
    reply.push(3);
    reply.bulk(word);
    if (name == null) {
      reply.nil();
    } else {
      reply.bulk(name);
    }
    reply.integer(
        kind == TopicKind.SHARD_CHANNEL ? shardChannels.size() : channels.size() + patterns.size());
    reply.buffer().setMuted(wasMuted);
  }

  private static Map<String, Subscription> newMap() {
    return Collections.synchronizedMap(new LinkedHashMap<>());
  }

  private Map<String, Subscription> of(TopicKind kind) {
    return switch (kind) {
      case CHANNEL -> channels;
      case PATTERN -> patterns;
      case SHARD_CHANNEL -> shardChannels;
    };
  }
}
