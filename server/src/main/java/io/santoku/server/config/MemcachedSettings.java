package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.Setting.declare;

import java.util.List;

/// The settings of the Memcached door.
public final class MemcachedSettings {
  public static final Setting<Integer> MEMCACHED_PORT =
      declare("memcached-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied("TCP port for Memcached clients; 0 turns it off");
  public static final Setting<Integer> MEMCACHED_TLS_PORT =
      declare("memcached-tls-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied("TCP port for Memcached clients that use TLS; 0 turns it off");
  public static final Setting<Integer> MEMCACHED_DB =
      declare("memcached-db", integer(0, Integer.MAX_VALUE), "0")
          .startupOnly()
          .applied("The database that Memcached clients use");
  public static final Setting<Long> MEMCACHED_MAX_ITEM_SIZE =
      declare("memcached-max-item-size", memory(1 << 10), "1mb")
          .applied(
              "Longest value that a Memcached client may store; more than 512mb acts as 512mb");

  public static final List<Setting<?>> ALL =
      List.of(MEMCACHED_PORT, MEMCACHED_TLS_PORT, MEMCACHED_DB, MEMCACHED_MAX_ITEM_SIZE);

  private MemcachedSettings() {}
}
