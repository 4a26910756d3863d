package io.santoku.network;

import io.netty.channel.Channel;
import io.netty.channel.unix.UnixChannel;
import io.netty.util.AttributeKey;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// The two ends of a connection, as `host:port`, or `path:0` for a Unix socket.
///
/// @param isLocal whether the client is on this machine, by loopback or a Unix socket
/// @param descriptor the file descriptor, or -1 where the transport hides it
public record Endpoints(
    String remote, String local, boolean isLocal, boolean isUnixSocket, int descriptor) {

  /// Where a listening Unix socket is, which need not be where it was bound.
  static final AttributeKey<Path> SOCKET_FILE = AttributeKey.valueOf(Endpoints.class, "socketFile");

  /// Of a channel that a listener has accepted.
  public static Endpoints of(Channel channel) {
    int descriptor = channel instanceof UnixChannel unix ? unix.fd().intValue() : -1;
    Path socketFile = channel.parent().attr(SOCKET_FILE).get();
    if (socketFile != null) {
      return new Endpoints(socketFile + ":0", socketFile + ":0", true, true, descriptor);
    }
    boolean isLocal =
        channel.remoteAddress() instanceof InetSocketAddress peer
            && peer.getAddress().isLoopbackAddress();
    return new Endpoints(
        describe(channel.remoteAddress()),
        describe(channel.localAddress()),
        isLocal,
        false,
        descriptor);
  }

  private static String describe(@Nullable SocketAddress address) {
    return address instanceof InetSocketAddress inet ? NetUtil.toSocketAddressString(inet) : "?:0";
  }
}
