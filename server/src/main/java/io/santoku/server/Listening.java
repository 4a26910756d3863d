package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.BIND;
import static io.santoku.server.config.SettingCatalog.PORT;
import static io.santoku.server.config.SettingCatalog.TCP_BACKLOG;
import static io.santoku.server.config.SettingCatalog.UNIXSOCKET;
import static io.santoku.server.config.SettingCatalog.UNIXSOCKETPERM;

import io.santoku.network.Door;
import io.santoku.network.Listeners;
import io.santoku.server.config.BindAddress;
import io.santoku.server.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Opens the sockets that the settings ask for.
final class Listening {
  private Listening() {}

  /// Returns the addresses, for people to read.
  static List<String> open(Settings settings, Listeners listeners, Door door, boolean anyPort)
      throws IOException {
    var opened = new ArrayList<String>();
    int backlog = settings.get(TCP_BACKLOG);
    int port = anyPort ? 0 : settings.get(PORT);
    for (BindAddress bind : anyPort || port != 0 ? settings.get(BIND) : List.<BindAddress>of()) {
      String host = bind.host().contains(":") ? "[" + bind.host() + "]" : bind.host();
      try {
        port = listeners.openTcp(door, new InetSocketAddress(bind.resolve(), port), backlog);
        opened.add(host + ":" + port);
      } catch (IOException e) {
        // A port that the system picked for one address may be taken on the next.
        if (!bind.optional() || (!anyPort && exists(bind))) {
          throw cannotListen(host + ":" + port, e);
        }
      }
    }
    settings.recordBoundPort(opened.isEmpty() ? 0 : port);

    Path socket = settings.locate(UNIXSOCKET).orElse(null);
    if (socket != null) {
      try {
        listeners.openUnix(door, socket, settings.get(UNIXSOCKETPERM), backlog);
        opened.add(socket.toString());
      } catch (IOException e) {
        throw cannotListen(socket.toString(), e);
      }
    }
    if (opened.isEmpty()) {
      throw new IOException("There is nowhere to listen: set port and bind, or unixsocket");
    }
    return opened;
  }

  private static boolean exists(BindAddress bind) throws SocketException {
    try {
      InetAddress address = bind.resolve();
      InetAddress probe = bind.host().equals("::*") ? InetAddress.ofLiteral("::1") : address;
      return probe.isAnyLocalAddress() || NetworkInterface.getByInetAddress(probe) != null;
    } catch (UnknownHostException unknown) {
      return false;
    }
  }

  private static IOException cannotListen(String address, IOException cause) {
    return new IOException("Cannot listen on " + address + ": " + cause.getMessage(), cause);
  }
}
