package io.santoku.redis.pubsub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.network.Connection;
import io.santoku.network.Parcel;
import io.santoku.redis.protocol.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Every topic of a server. Any thread may publish, even with a partition locked: it takes each
/// matching topic's lock for as long as it takes to queue one reference per subscriber.
public final class Broker {
  /// About what a subscription with a topic of its own takes on the heap, beyond its name.
  private static final int SUBSCRIPTION_BYTES = 400;

  /// A pattern is kept as a name, a glob and the heading of its messages.
  private static final int COPIES_OF_A_NAME = 3;

  private final Map<String, Topic> channels = new ConcurrentHashMap<>();
  private final Map<String, Topic> patterns = new ConcurrentHashMap<>();
  private final Map<String, Topic> shardChannels = new ConcurrentHashMap<>();
  private final AtomicLong heapBytes = new AtomicLong();
  private final long maxHeapBytes = Runtime.getRuntime().maxMemory() / 4;
  private volatile @Nullable Relay relay;

  /// For a member of a replica set, before it has any client.
  public void setRelay(Relay relay) {
    this.relay = relay;
  }

  /// For a client's message: as [#publish] or [#publishToShard], on every node. It counts only the
  /// subscribers of this one.
  public int publishEverywhere(
      boolean isForShard, Slice channel, Slice message, Parcel.Source sender) {
    Relay toOthers = relay;
    if (toOthers != null) {
      toOthers.send(isForShard, channel, message, sender);
    }
    return isForShard
        ? publishToShard(channel, message, sender)
        : publish(channel, message, sender);
  }

  /// Sends a message to the subscribers of a channel and of the patterns that match it, and returns
  /// how many there are. If it throws for lack of memory, it has sent to none.
  public int publish(Slice channel, Slice message, Parcel.Source sender) {
    return hasListeners() ? send(matching(channel), channel, message, sender, false) : 0;
  }

  /// As [#publish], for a keyspace event, which passes over the subscribers that hear none.
  public void publishEvent(Slice channel, Slice message, Parcel.Source sender) {
    if (hasListeners()) {
      send(matching(channel), channel, message, sender, true);
    }
  }

  /// As [#publish], for a shard channel, which no pattern matches.
  public int publishToShard(Slice channel, Slice message, Parcel.Source sender) {
    return shardChannels.isEmpty()
        ? 0
        : send(named(shardChannels, channel.toString()), channel, message, sender, false);
  }

  /// Whether [#publish] could reach anyone, and so a message is worth making.
  public boolean hasListeners() {
    return !channels.isEmpty() || !patterns.isEmpty();
  }

  /// A live view.
  public Set<String> names(TopicKind kind) {
    return Collections.unmodifiableSet(topics(kind).keySet());
  }

  public int subscriberCount(TopicKind kind, String name) {
    Topic topic = topics(kind).get(name);
    return topic == null ? 0 : topic.size();
  }

  /// Throws unless there is room for so many more subscriptions, with so many bytes of names.
  public void checkRoom(int subscriptions, long nameBytes) {
    if (heapBytes.get() + cost(subscriptions, nameBytes) > maxHeapBytes) {
      throw new MemoryExhaustedException("subscriptions may take a quarter of the Java heap");
    }
  }

  boolean hasSubscribers() {
    return hasListeners() || !shardChannels.isEmpty();
  }

  /// Changes are made one at a time, so that nobody joins a topic that is being removed.
  synchronized Subscription add(
      TopicKind kind, String name, Connection connection, Reply reply, boolean hearsEvents) {
    Topic topic = topics(kind).computeIfAbsent(name, _ -> new Topic(kind, name));
    var subscription = new Subscription(topic, connection, reply, hearsEvents);
    topic.add(subscription);
    heapBytes.addAndGet(cost(1, name.length()));
    return subscription;
  }

  synchronized void remove(TopicKind kind, Subscription subscription) {
    Topic topic = subscription.topic;
    topic.remove(subscription);
    if (topic.size() == 0) {
      topics(kind).remove(topic.name);
    }
    heapBytes.addAndGet(-cost(1, topic.name.length()));
  }

  private Map<String, Topic> topics(TopicKind kind) {
    return switch (kind) {
      case CHANNEL -> channels;
      case PATTERN -> patterns;
      case SHARD_CHANNEL -> shardChannels;
    };
  }

  private List<Topic> matching(Slice channel) {
    byte[] name = channel.toByteArray();
    List<Topic> matching = named(channels, new String(name, ISO_8859_1));
    for (Topic pattern : patterns.values()) {
      if (pattern.isPatternOf(name)) {
        matching.add(pattern);
      }
    }
    return matching;
  }

  private static List<Topic> named(Map<String, Topic> topics, String name) {
    var found = new ArrayList<Topic>(1);
    Topic topic = topics.get(name);
    if (topic != null) {
      found.add(topic);
    }
    return found;
  }

  private static int send(
      List<Topic> topics, Slice channel, Slice message, Parcel.Source sender, boolean isEvent) {
    if (topics.isEmpty()) {
      return 0;
    }
    long length = Reply.bulkBytes(channel.length()) + Reply.bulkBytes(message.length());
    try (Parcel parcel = sender.newParcel(Math.toIntExact(length))) {
      sender.withdrawIfUndone(parcel);
      long middle = Reply.putBulk(parcel.address(), channel.address(), channel.length());
      Reply.putBulk(middle, message.address(), message.length());
      int receivers = 0;
      for (Topic topic : topics) {
        receivers += topic.send(parcel, sender, isEvent);
      }
      return receivers;
    }
  }

  private static long cost(int subscriptions, long nameBytes) {
    return (long) subscriptions * SUBSCRIPTION_BYTES + COPIES_OF_A_NAME * nameBytes;
  }
}
