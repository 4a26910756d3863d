package io.santoku.server;

import io.santoku.console.Site;
import io.santoku.console.host.Backups;
import io.santoku.console.host.ConsoleHost;
import io.santoku.console.host.Vitals;
import io.santoku.console.http.HttpServer;
import io.santoku.network.Door;
import io.santoku.network.Endpoints;
import io.santoku.network.Network;
import io.santoku.redis.text.Words;
import io.santoku.server.config.HttpSettings;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A server's HTTP ports. They open before its data is loaded, so that probes can tell how far it
/// is.
final class ConsoleService implements ConsoleHost, AutoCloseable {
  private final ServerParts server;
  private final ServerVitals vitals;
  private final ServerBackups backups;
  private final HttpServer http;
  private volatile @Nullable Doors doors;

  ConsoleService(ServerParts server) {
    this.server = server;
    this.vitals = new ServerVitals(server);
    this.backups = new ServerBackups(server);
    var site = new Site(this, server.redis().state().engine().clock());
    this.http = new HttpServer(site::answer);
  }

  void listen(Listening listening) throws IOException {
    listening.openHttp(http::listen);
  }

  /// Once the data is loaded, with the door of the Redis port.
  void serveThrough(Door redis) {
    ClusterService cluster = server.cluster();
    doors = new Doors(cluster == null ? redis : cluster.routerDoor(), redis);
  }

  @Override
  public String version() {
    return Version.NUMBER;
  }

  @Override
  public Network network() {
    return server.network();
  }

  @Override
  public @Nullable Doors doors() {
    return doors;
  }

  @Override
  public List<String> hostNames() {
    return Words.unquoted(server.settings().get(HttpSettings.HTTP_HOSTS));
  }

  @Override
  public void noteFailedLogin(Endpoints client, String userName) {
    server.redis().acl().logFailedLogin(client, userName, "http");
  }

  @Override
  public Vitals vitals() {
    return vitals;
  }

  @Override
  public Backups backups() {
    return backups;
  }

  /// Before anything that its requests use.
  @Override
  public void close() {
    try (backups) {
      http.close();
    }
  }
}
