package io.santoku.server;

import static io.santoku.server.config.MemcachedSettings.MEMCACHED_DB;
import static io.santoku.server.config.MemcachedSettings.MEMCACHED_MAX_ITEM_SIZE;
import static io.santoku.server.config.MemcachedSettings.MEMCACHED_PORT;
import static io.santoku.server.config.MemcachedSettings.MEMCACHED_TLS_PORT;

import io.santoku.engine.Entry;
import io.santoku.memcached.request.Host;
import io.santoku.redis.command.CommandTable;
import io.santoku.server.config.Settings;

/// The settings, as the Memcached door sees them.
final class MemcachedHost implements Host {
  private final Settings settings;
  private final boolean allowsFlush;
  private volatile int maxItemBytes;

  MemcachedHost(Settings settings, CommandTable commands) {
    this.settings = settings;
    // An operator who has hidden the command has not meant to leave another way to it.
    this.allowsFlush = commands.named("flushdb") != null;
    settings.follow(
        MEMCACHED_MAX_ITEM_SIZE,
        bytes -> maxItemBytes = (int) Math.min(bytes, Entry.MAX_STRING_BYTES));
  }

  @Override
  public String version() {
    return Version.NUMBER;
  }

  @Override
  public int port() {
    int plain = settings.get(MEMCACHED_PORT);
    return plain == 0 ? settings.get(MEMCACHED_TLS_PORT) : plain;
  }

  @Override
  public int database() {
    return settings.get(MEMCACHED_DB);
  }

  @Override
  public int maxItemBytes() {
    return maxItemBytes;
  }

  @Override
  public boolean allowsFlush() {
    return allowsFlush;
  }
}
