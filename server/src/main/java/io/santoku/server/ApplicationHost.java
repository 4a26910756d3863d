package io.santoku.server;

import static io.santoku.server.config.ScriptSettings.LUA_MEMORY_LIMIT;
import static io.santoku.server.config.TarantoolSettings.APP_TIME_LIMIT;
import static io.santoku.server.config.TarantoolSettings.APP_TRUST_CLIENTS;

import io.santoku.engine.durability.Persistence;
import io.santoku.engine.space.KeyAccess;
import io.santoku.engine.space.SpaceAccess;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.command.Configuration;
import io.santoku.server.config.Settings;
import io.santoku.tarantool.access.Privilege;
import io.santoku.tarantool.access.Privileges;
import io.santoku.tarantool.app.Application;
import io.santoku.tarantool.app.Caller;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// The server, as its application sees it.
final class ApplicationHost implements Application.Host {
  private static final System.Logger LOG = System.getLogger(ApplicationHost.class.getName());

  private final Settings settings;
  private final Persistence durability;
  private final Privileges privileges;
  private final RedisDoor redis;
  private final AtomicBoolean hasWarnedOfGuest = new AtomicBoolean();

  private Listening.@Nullable Wish wish;
  private boolean isListeningSettled;

  ApplicationHost(
      Settings settings, Persistence durability, Privileges privileges, RedisDoor redis) {
    this.settings = settings;
    this.durability = durability;
    this.privileges = privileges;
    this.redis = redis;
  }

  /// Where the application has asked to listen, which it can no longer change.
  synchronized Listening.@Nullable Wish settleListening() {
    isListeningSettled = true;
    return wish;
  }

  @Override
  public synchronized void listen(@Nullable String address, int port) {
    var asked = new Listening.Wish(address, port);
    if (isListeningSettled && !asked.equals(wish)) {
      throw new IllegalStateException("it can be set only while the application starts");
    }
    wish = asked;
  }

  @Override
  public SpaceAccess accessFor(Spaces spaces, int userId) {
    return privileges.accessFor(spaces, userId);
  }

  @Override
  public KeyAccess keysOf(Caller client) {
    return privileges.keysOf(client.user());
  }

  @Override
  public void checkEval(Spaces spaces, int userId) {
    privileges.rightsOf(spaces, userId).check(Privilege.EXECUTE);
    if (userId == SystemSpaces.GUEST
        && redis.state().network().users().requiresLogin()
        && !hasWarnedOfGuest.getAndSet(true)) {
      LOG.log(
          System.Logger.Level.WARNING,
          "A client has run Lua as guest, without the password. Code that it leaves in a global or a"
              + " trigger can reach the keys of whoever runs it: revoke guest's super, or its execute"
              + " on the universe");
    }
  }

  @Override
  public int checkCall(Spaces spaces, int userId, String function) {
    return privileges.rightsOf(spaces, userId).checkCall(function);
  }

  @Override
  public String setting(String name) {
    return Objects.requireNonNull(settings.asConfiguration().values().get(name), name);
  }

  @Override
  public void configure(String name, String value) {
    try {
      settings.asConfiguration().set(List.of(Map.entry(name, value)));
    } catch (Configuration.RefusedException refused) {
      throw new IllegalArgumentException(refused.getMessage(), refused);
    }
  }

  @Override
  public CompletableFuture<?> snapshot() {
    return durability.snapshot();
  }

  @Override
  public long timeLimitMillis() {
    return settings.get(APP_TIME_LIMIT);
  }

  @Override
  public long memoryLimitBytes() {
    return settings.get(LUA_MEMORY_LIMIT);
  }

  @Override
  public boolean isPaused() {
    return redis.isPaused();
  }

  @Override
  public boolean trustsClients() {
    return settings.get(APP_TRUST_CLIENTS);
  }
}
