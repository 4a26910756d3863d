package io.santoku.redis.pubsub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.network.Parcel;
import io.santoku.network.text.Glob;
import io.santoku.redis.protocol.Reply;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A channel or a pattern that has subscribers. Thread-safe.
///
/// A message is handed to all of them under the topic's lock. So they all see one order, and
/// nothing more is sent to a subscription once it has been removed.
final class Topic {
  final String name;

  private final @Nullable Glob pattern;

  /// What comes before the channel in a message.
  private final byte[] heading;

  private final Set<Subscription> subscriptions = new LinkedHashSet<>(2);

  Topic(TopicKind kind, String name) {
    this.name = name;
    this.pattern = kind == TopicKind.PATTERN ? Glob.of(name.getBytes(ISO_8859_1)) : null;
    this.heading = (bulk(kind.message) + (pattern == null ? "" : bulk(name))).getBytes(ISO_8859_1);
  }

  boolean isPatternOf(byte[] channel) {
    return pattern != null && pattern.matches(channel, channel.length);
  }

  synchronized void add(Subscription subscription) {
    subscriptions.add(subscription);
  }

  synchronized void remove(Subscription subscription) {
    subscriptions.remove(subscription);
  }

  synchronized int size() {
    return subscriptions.size();
  }

  /// Returns how many subscribers it has.
  synchronized int send(Parcel channelAndMessage, Parcel.Source sender, boolean isEvent) {
    for (Subscription subscription : subscriptions) {
      if (!isEvent || subscription.hearsEvents) {
        channelAndMessage.sendTo(subscription.recipientFor(sender));
      }
    }
    return subscriptions.size();
  }

  void writeMessage(Reply reply, long channelAndMessage, int length) {
    reply.push(pattern == null ? 3 : 4);
    reply.encoded(heading);
    reply.encoded(channelAndMessage, length);
  }

  private static String bulk(String text) {
    return "$" + text.length() + "\r\n" + text + "\r\n";
  }
}
