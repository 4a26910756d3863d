package io.santoku.wire;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// The ways in which a client can reach a server.
public enum Route {
  TCP,
  TLS,
  UNIX_SOCKET;

  /// Starts a server that can be reached this way, as well as over TCP. Its files go in
  /// `directory`.
  public Destination start(Path directory, String... settings) {
    var all = new ArrayList<>(List.of(settings));
    Identity authority = this == TLS ? Identity.authority("authority") : null;
    Path socket = directory.resolve("s");
    if (this == TLS) {
      all.addAll(authority.serverSettings(directory));
      return new Destination(
          this, ServerUnderTest.startWithTls(all), socket, authority, authority.issue("client"));
    }
    if (this == UNIX_SOCKET) {
      all.add("unixsocket " + socket);
    }
    return new Destination(
        this, ServerUnderTest.start(all.toArray(String[]::new)), socket, null, null);
  }

  /// A server, and what a client needs to reach it. The identities are null except for TLS.
  public record Destination(
      Route route, ServerUnderTest server, Path socket, Identity authority, Identity client)
      implements AutoCloseable {

    public RespClient connect() {
      return switch (route) {
        case TCP -> server.connect();
        case TLS -> server.connect(authority.clientContext(client));
        case UNIX_SOCKET -> server.connect(socket);
      };
    }

    @Override
    public void close() {
      server.close();
    }
  }
}
