package io.santoku.redis.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.network.Connection;
import io.santoku.network.Network;
import io.santoku.network.OutputLimit;
import io.santoku.network.Parcel;

/// The way from any thread to a replica's socket.
final class Wire {
  private static final long WINDOW_BYTES = 1 << 20;

  /// @param isLast whether the connection closes once it has sent the parcel
  private record Recipient(Connection connection, boolean isLast) implements Parcel.Recipient {
    @Override
    public void receive(long address, int length) {
      connection.outbox().write(address, length);
      if (isLast) {
        connection.closeAfterReplies();
      }
    }
  }

  private final Connection connection;
  private final Network network;
  private final Parcel.Source parcels;

  Wire(Connection connection, Network network) {
    this.connection = connection;
    this.network = network;
    this.parcels = network.parcelsAt(0);
  }

  /// How many bytes should be sent at once, which is zero while the socket is behind. The limits on
  /// a client's replies are not meant for a replica, so it stays well below them.
  int room() {
    OutputLimit limit = network.limits().output();
    long least =
        Math.min(limit.dropAtBytes(), limit.softBytes() == 0 ? Long.MAX_VALUE : limit.softBytes());
    long window = Math.clamp(least / 4, 1, WINDOW_BYTES);
    return connection.unsentBytes() < window ? (int) Math.min(window, Backlog.BLOCK_BYTES) : 0;
  }

  Parcel newParcel(int length) {
    return parcels.newParcel(length);
  }

  void send(Parcel parcel, boolean isLast) {
    parcel.sendTo(new Recipient(connection, isLast));
  }

  void send(String text, boolean isLast) {
    byte[] bytes = text.getBytes(ISO_8859_1);
    try (Parcel parcel = newParcel(bytes.length)) {
      Memory.copy(bytes, 0, parcel.address(), bytes.length);
      send(parcel, isLast);
    }
  }
}
