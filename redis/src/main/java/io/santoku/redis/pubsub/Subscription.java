package io.santoku.redis.pubsub;

import io.santoku.network.Connection;
import io.santoku.network.Parcel;
import io.santoku.redis.protocol.Reply;

/// One client's interest in one topic.
final class Subscription implements Parcel.Recipient {
  final Topic topic;
  final boolean hearsEvents;

  private final Connection connection;
  private final Reply reply;
  private boolean ended;

  Subscription(Topic topic, Connection connection, Reply reply, boolean hearsEvents) {
    this.topic = topic;
    this.hearsEvents = hearsEvents;
    this.connection = connection;
    this.reply = reply;
  }

  @Override
  public Connection connection() {
    return connection;
  }

  @Override
  public void receive(long address, int length) {
    if (!ended) {
      topic.writeMessage(reply, address, length);
    }
  }

  /// Messages still on their way are dropped: the client could take one for a reply.
  void end() {
    ended = true;
  }

  /// A client's own message follows the reply to its `EXEC`, even if that also unsubscribed it, so
  /// it goes by way of a subscription that never ends.
  Parcel.Recipient recipientFor(Parcel.Source sender) {
    return connection.equals(sender)
        ? new Subscription(topic, connection, reply, hearsEvents)
        : this;
  }
}
