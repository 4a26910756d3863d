package io.santoku.cluster.transport;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.network.tls.TlsContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/// Nodes on loopback.
public final class LocalPeers {
  private LocalPeers() {}

  public static PeerId unused() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return at(socket);
    }
  }

  public static PeerId at(ServerSocket socket) {
    return new PeerId(socket.getInetAddress().getHostAddress(), socket.getLocalPort());
  }

  public static NodeTransport listen(PeerId self, String secret, TlsContext tls)
      throws IOException {
    var transport =
        new NodeTransport(new InetSocketAddress(self.getIp(), self.getPort()), self, secret, tls);
    transport.start();
    return transport;
  }
}
