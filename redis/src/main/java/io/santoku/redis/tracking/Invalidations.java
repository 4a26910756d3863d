package io.santoku.redis.tracking;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.network.Connection;
import io.santoku.network.Parcel;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.tracking.Tracker.Audience;
import java.util.Collection;

/// The messages of tracking. Their form is chosen on delivery, by what the client then speaks.
final class Invalidations {
  private static final String CHANNEL = "__redis__:invalidate";

  private interface Writer {
    void write(Reply reply, long address, int length);
  }

  private record Recipient(Audience audience, Writer writer) implements Parcel.Recipient {
    @Override
    public Connection connection() {
      return audience.connection();
    }

    @Override
    public void receive(long address, int length) {
      writer.write(audience.reply(), address, length);
    }
  }

  private Invalidations() {}

  static void send(
      Audience target, boolean isRedirected, Collection<String> keys, Parcel.Source source) {
    var encoded = new StringBuilder("*" + keys.size() + "\r\n");
    keys.forEach(
        key -> encoded.append('$').append(key.length()).append("\r\n").append(key).append("\r\n"));
    boolean meansAll = keys.isEmpty();
    post(
        target,
        encoded.toString(),
        source,
        (reply, address, length) -> {
          if (!writeHeading(target, isRedirected)) {
            return;
          }
          if (meansAll) {
            reply.nil();
          } else {
            reply.encoded(address, length);
          }
        });
  }

  static void sendBrokenRedirect(Audience client, long redirectId, Parcel.Source source) {
    post(
        client,
        ":" + redirectId + "\r\n",
        source,
        (reply, address, length) -> {
          if (reply.version() > 2) {
            reply.push(2);
            reply.bulk("tracking-redir-broken");
            reply.encoded(address, length);
          }
        });
  }

  /// In RESP2, only a subscriber can tell a message from a reply.
  private static boolean writeHeading(Audience target, boolean isRedirected) {
    Reply reply = target.reply();
    if (reply.version() > 2) {
      reply.push(2);
      reply.bulk("invalidate");
      return true;
    }
    if (!isRedirected || !target.isInSubscriberMode()) {
      return false;
    }
    reply.push(3);
    reply.bulk("message");
    reply.bulk(CHANNEL);
    return true;
  }

  private static void post(Audience target, String encoded, Parcel.Source source, Writer writer) {
    byte[] bytes = encoded.getBytes(ISO_8859_1);
    try (Parcel parcel = source.newParcel(bytes.length)) {
      Memory.copy(bytes, 0, parcel.address(), bytes.length);
      parcel.sendTo(new Recipient(target, writer));
    } catch (MemoryExhaustedException full) {
      target.connection().kill(); // A client empties its cache when it loses the connection.
    }
  }
}
