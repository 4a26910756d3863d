package io.santoku.server.migration;

import static io.santoku.server.config.FeedSettings.REPL_TIMEOUT;
import static io.santoku.server.config.MigrationSettings.MASTERAUTH;
import static io.santoku.server.config.MigrationSettings.MASTERUSER;
import static io.santoku.server.config.MigrationSettings.REPLICA_SERVE_STALE_DATA;
import static io.santoku.server.config.MigrationSettings.TLS_REPLICATION;
import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.SettingCatalog.PORT;
import static io.santoku.server.config.TlsSettings.TLS_PORT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.Role;
import io.santoku.engine.durability.Durability;
import io.santoku.network.tls.TlsContext;
import io.santoku.redis.command.ReplicaOf;
import io.santoku.redis.command.Replication;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.inbound.Following;
import io.santoku.redis.inbound.LinkOptions;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.server.config.MigrationSettings;
import io.santoku.server.config.Password;
import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import io.santoku.server.config.TlsSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// `REPLICAOF` under a server's settings. It has no thread until it is first used. Thread-safe.
public final class ReplicaOfService implements ReplicaOf, AutoCloseable {
  private final Settings settings;
  private final ServerState server;
  private final boolean hasDirectory;
  private volatile @Nullable Following following;
  private boolean isClosed;

  public ReplicaOfService(Settings settings, ServerState server, boolean hasDirectory) {
    this.settings = settings;
    this.server = server;
    this.hasDirectory = hasDirectory;
  }

  /// Before any client is served: has a server with the setting `replicaof` refuse writes.
  public void prepare() {
    if (MigrationSettings.primary(settings) != null) {
      String obstacle = obstacle();
      if (obstacle != null) {
        throw new SettingException("replicaof", obstacle);
      }
      server.store().setRole(Role.REPLICA);
    }
  }

  /// Once the data is loaded: starts to follow whom the setting names.
  public void start() {
    InetSocketAddress primary = MigrationSettings.primary(settings);
    if (primary != null) {
      follow(primary).join();
    }
  }

  @Override
  public synchronized CompletableFuture<Void> follow(@Nullable InetSocketAddress primary) {
    String obstacle = isClosed ? "the server is shutting down" : obstacle();
    if (obstacle != null && (primary != null || server.store().isReplicated())) {
      throw new ErrorReply("ERR REPLICAOF is refused: " + obstacle);
    } else if (obstacle != null) {
      return CompletableFuture.completedFuture(null);
    }
    Following current = following;
    if (current == null) {
      current = new Following(server, (Durability) server.durability(), new Options());
      following = current;
    }
    MigrationSettings.recordPrimary(settings, primary);
    return current.follow(primary);
  }

  @Override
  public boolean isFollowing(InetSocketAddress primary) {
    Following current = following;
    return current != null && current.isFollowing(primary);
  }

  @Override
  public boolean refusesStaleData() {
    if (settings.get(REPLICA_SERVE_STALE_DATA) || server.store().isReplicated()) {
      return false;
    }
    Following current = following;
    Replication.Primary primary = current == null ? null : current.primary();
    return primary == null || primary.link() != Replication.Link.CONNECTED;
  }

  /// Close it before the door and the network.
  @Override
  public void close() {
    synchronized (this) {
      isClosed = true;
    }
    Following current = following;
    if (current != null) {
      current.close();
    }
  }

  private @Nullable String obstacle() {
    if (server.store().isReplicated()) {
      return "this is a member of a replica set. Migrate into a single server, and then make that"
          + " the first member";
    }
    return server.store().nonDurableDatabases().isEmpty()
        ? null
        : "a database that is not durable would go on taking writes, and differ from the primary's";
  }

  private final class Options implements LinkOptions {
    @Override
    public List<byte[]> credentials() {
      Password password = settings.get(MASTERAUTH);
      String user = settings.get(MASTERUSER);
      if (password.isEmpty()) {
        return List.of();
      }
      return user.isEmpty()
          ? List.of(password.bytes())
          : List.of(user.getBytes(ISO_8859_1), password.bytes());
    }

    @Override
    public Duration timeout() {
      return Duration.ofSeconds(settings.get(REPL_TIMEOUT));
    }

    @Override
    public int announcedPort() {
      boolean usesTls = settings.get(TLS_REPLICATION) && settings.get(TLS_PORT) != 0;
      return settings.get(usesTls ? TLS_PORT : PORT);
    }

    @Override
    public Path spoolDirectory() {
      return hasDirectory ? settings.get(DIR) : Path.of(System.getProperty("java.io.tmpdir"));
    }

    @Override
    public Socket secure(Socket plain) throws IOException {
      return settings.get(TLS_REPLICATION)
          ? new TlsContext(TlsSettings.forReplication(settings)).connectOver(plain)
          : plain;
    }
  }
}
