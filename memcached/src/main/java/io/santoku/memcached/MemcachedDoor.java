package io.santoku.memcached;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Store;
import io.santoku.memcached.cache.DelayedFlush;
import io.santoku.memcached.request.Host;
import io.santoku.memcached.stats.Statistics;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Guest;
import io.santoku.network.Network;
import io.santoku.network.Session;
import io.santoku.network.Worker;

/// Serves one database of a store to Memcached's clients.
public final class MemcachedDoor implements Door, AutoCloseable {
  static final String PROTOCOL = "memcached";

  private final Host host;
  private final Store store;
  private final Guest.Registry guests;
  private final Statistics statistics;
  private final DelayedFlush delayedFlush;

  public MemcachedDoor(Host host, Guest.Registry guests, Store store, Network network) {
    this(host, guests, store, new Statistics(host, store, network));
  }

  private MemcachedDoor(Host host, Guest.Registry guests, Store store, Statistics statistics) {
    this.host = host;
    this.store = store;
    this.guests = guests;
    this.statistics = statistics;
    this.delayedFlush = new DelayedFlush(store, host.database());
  }

  @Override
  public Session open(Connection connection) {
    connection.moveTo(store);
    Dispatcher dispatcher =
        connection
            .worker()
            .local(
                store,
                Dispatcher.class,
                workspace -> new Dispatcher(host, statistics, delayedFlush, workspace));
    return new MemcachedSession(dispatcher, connection, register(connection));
  }

  /// In text, as the client has not yet shown which protocol it speaks.
  @Override
  public byte[] explain(Refusal refusal) {
    String error =
        switch (refusal) {
          case TOO_MANY_CLIENTS -> "ERROR Too many open connections";
          case PROTECTED_MODE ->
              "SERVER_ERROR Santoku is running in protected mode: it has no password, so it serves"
                  + " only clients on its own machine. Set 'requirepass', or, if no stranger can"
                  + " reach this port, set 'protected-mode no'.";
        };
    return (error + "\r\n").getBytes(US_ASCII);
  }

  /// Close it before the network.
  @Override
  public void close() {
    delayedFlush.close();
  }

  /// One that counts in the same statistics.
  MemcachedDoor forShard(Guest.Registry shardGuests, Store shard) {
    statistics.addShard(shard);
    return new MemcachedDoor(host, shardGuests, shard, statistics);
  }

  Guest register(Connection connection) {
    return guests.register(connection, PROTOCOL, host.database());
  }

  Desk deskOf(Worker worker) {
    return worker.local(store, Desk.class, workspace -> new Desk(host, statistics, workspace));
  }

  /// Calls off a `flush_all` whose time has yet to come.
  public void cancelDelayedFlush() {
    delayedFlush.cancel();
  }
}
