package io.santoku.memcached.stats;

import io.santoku.engine.DatabaseSummary;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.StoreCounter;
import io.santoku.engine.eviction.EvictionPolicy;
import io.santoku.engine.stats.Counters;
import io.santoku.engine.stats.ProcessUsage;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Host;
import io.santoku.memcached.request.Rejection;
import io.santoku.memcached.request.Replies;
import io.santoku.memcached.request.Report;
import io.santoku.network.Connection;
import io.santoku.network.Endpoints;
import io.santoku.network.Network;
import io.santoku.network.NetworkCounter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/// Answers `stats`. Requests are counted for this door alone, items for its database, and the rest
/// for the whole server. In a cluster, requests are counted where they run, and items where their
/// shard is led, so that the nodes' figures add up. Thread-safe.
public final class Statistics {
  private static final Failure DETAIL_USAGE = Failure.malformed("usage: stats detail on|off|dump");

  private final Host host;
  private final Store store;
  private final Network network;
  private final Counters<Counter> counters = new Counters<>(Counter.class);
  private final PrefixCounts prefixes = new PrefixCounts();
  private final List<Store> shards = new CopyOnWriteArrayList<>();
  private final long startedNanos = System.nanoTime();

  /// So that `stats reset` leaves `INFO` alone.
  private volatile Map<String, Long> serverCountsAtReset = Map.of();

  public Statistics(Host host, Store store, Network network) {
    this.host = host;
    this.store = store;
    this.network = network;
  }

  public void addShard(Store shard) {
    shards.add(shard);
  }

  public Tally newTally() {
    return new Tally(counters.newLocal(), prefixes);
  }

  /// The command that a user must be allowed, to ask with these arguments.
  public static String redisCommandFor(List<String> arguments) {
    return switch (arguments.getFirst()) {
      case "reset" -> "config|resetstat";
      case "settings" -> "config|get";
      case "conns" -> "client|list";
      case "detail" -> "monitor";
      default -> "info";
    };
  }

  /// It may throw a [Rejection]. With no arguments, there is one that is empty.
  public Report answer(List<String> arguments) {
    return switch (arguments.getFirst()) {
      case "" -> new Report.Figures(general());
      case "settings" -> new Report.Figures(settings());
      case "conns" -> new Report.Figures(connections());
      case "items" -> new Report.Figures(items());
      case "slabs" -> new Report.Figures(Map.of()); // No memory is set aside for a size of item.
      case "sizes" -> new Report.Figures(Map.of("sizes_status", "disabled"));
      case "detail" -> detail(arguments.getLast());
      case "reset" -> reset();
      default -> throw new Rejection(Failure.UNKNOWN_STATISTICS);
    };
  }

  private Map<String, Object> general() {
    var figures = new LinkedHashMap<String, Object>();
    figures.put("pid", ProcessHandle.current().pid());
    figures.put("uptime", Duration.ofNanos(System.nanoTime() - startedNanos).toSeconds());
    figures.put("time", store.clock().millis() / 1000);
    figures.put("version", Replies.MEMCACHED_VERSION);
    figures.put("santoku_version", host.version());
    figures.put("pointer_size", Long.SIZE);
    ProcessUsage.read()
        .ifPresent(usage -> {
          figures.put("rusage_user", String.format(Locale.ROOT, "%.6f", usage.userSeconds()));
          figures.put("rusage_system", String.format(Locale.ROOT, "%.6f", usage.systemSeconds()));
        });
    figures.put("threads", network.loopCount());
    figures.put("max_connections", network.limits().maxClients());
    figures.put("curr_connections", network.clientCount());
    figures.put("accepting_conns", network.clientCount() < network.limits().maxClients() ? 1 : 0);
    figures.put("cmd_get", counters.total(Counter.GET_HITS) + counters.total(Counter.GET_MISSES));
    figures.put(
        "cmd_touch", counters.total(Counter.TOUCH_HITS) + counters.total(Counter.TOUCH_MISSES));
    for (Counter counter : Counter.values()) {
      figures.put(counter.name().toLowerCase(Locale.ROOT), counters.total(counter));
    }
    figures.put("get_flushed", 0); // A flush leaves no item behind for a get to come across.
    Map<String, Long> atReset = serverCountsAtReset;
    serverCounts()
        .forEach((name, total) -> figures.put(name, total - atReset.getOrDefault(name, 0L)));
    figures.put("limit_maxbytes", maxBytes());
    figures.put("bytes", Math.max(sumOfServed(DatabaseSummary::usedBytes), 0));
    figures.put("curr_items", sumOfServed(DatabaseSummary::keys));
    if (store.shard() != null) {
      figures.put("cluster_scope", "shards_led_by_this_node");
      figures.put("cluster_shards_led", served().count());
    }
    return figures;
  }

  private Map<String, Long> serverCounts() {
    Counters<NetworkCounter> traffic = network.counters();
    var counts = new LinkedHashMap<String, Long>();
    counts.put("total_connections", traffic.lifetimeTotal(NetworkCounter.CONNECTIONS_ACCEPTED));
    counts.put("rejected_connections", traffic.lifetimeTotal(NetworkCounter.CONNECTIONS_REFUSED));
    counts.put("bytes_read", traffic.lifetimeTotal(NetworkCounter.BYTES_RECEIVED));
    counts.put("bytes_written", traffic.lifetimeTotal(NetworkCounter.BYTES_SENT));
    counts.put("evictions", total(StoreCounter.EVICTED_KEYS));
    counts.put("reclaimed", total(StoreCounter.EXPIRED_KEYS));
    return counts;
  }

  private Map<String, Object> settings() {
    String needsLogin = yesOrNo(network.users().requiresLogin());
    EvictionPolicy eviction = store.memoryPolicy().evictionOf(host.database());
    var settings = new LinkedHashMap<String, Object>();
    settings.put("maxbytes", maxBytes());
    settings.put("maxconns", network.limits().maxClients());
    settings.put("tcpport", host.port());
    settings.put("udpport", 0);
    settings.put("evictions", eviction == EvictionPolicy.NOEVICTION ? "off" : "on");
    settings.put("domain_socket", "NULL");
    settings.put("shutdown_command", "no");
    settings.put("num_threads", network.loopCount());
    settings.put("stat_key_prefix", PrefixCounts.DELIMITER);
    settings.put("detail_enabled", yesOrNo(prefixes.isOn()));
    settings.put("cas_enabled", "yes");
    settings.put("binding_protocol", "auto-negotiate");
    settings.put("auth_enabled_sasl", needsLogin);
    settings.put("auth_enabled_ascii", needsLogin);
    settings.put("item_size_max", host.maxItemBytes());
    settings.put("flush_enabled", yesOrNo(host.allowsFlush()));
    settings.put("idle_timeout", network.limits().idleTimeout().toSeconds());
    return settings;
  }

  private Map<String, Object> items() {
    long count = sumOfServed(DatabaseSummary::keys);
    return count == 0 ? Map.of() : Map.of("items:" + Report.SLAB_CLASS + ":number", count);
  }

  /// By the ids that `CLIENT KILL` takes.
  private Map<String, Object> connections() {
    var figures = new LinkedHashMap<String, Object>();
    for (Connection connection : network.connections()) {
      if (connection.isInner()) {
        continue;
      }
      Endpoints ends = connection.endpoints();
      String scheme = ends.isUnixSocket() ? "unix:" : "tcp:";
      figures.put(connection.id() + ":addr", scheme + ends.remote());
      figures.put(connection.id() + ":listen_addr", scheme + ends.local());
      figures.put(connection.id() + ":secs_since_last_cmd", connection.timers().idleSeconds());
    }
    return figures;
  }

  private Report detail(String action) {
    return switch (action) {
      case "dump" -> new Report.Listing(prefixes.dump());
      case "on", "off" -> {
        prefixes.setOn(action.equals("on"));
        yield new Report.Acknowledgement("OK");
      }
      default -> throw new Rejection(DETAIL_USAGE);
    };
  }

  private Report reset() {
    counters.reset();
    prefixes.clear();
    serverCountsAtReset = serverCounts();
    return new Report.Acknowledgement("RESET");
  }

  private Stream<Store> served() {
    return store.shard() == null
        ? Stream.of(store)
        : shards.stream().filter(shard -> shard.role() == Role.PRIMARY);
  }

  private long sumOfServed(ToLongFunction<DatabaseSummary> figure) {
    return served().map(one -> one.summary(host.database())).mapToLong(figure).sum();
  }

  private long total(StoreCounter counter) {
    return Stream.concat(Stream.of(store), shards.stream())
        .mapToLong(one -> one.counters().lifetimeTotal(counter))
        .sum();
  }

  private long maxBytes() {
    return store.memoryPolicy().maxBytesOf(host.database());
  }

  private static String yesOrNo(boolean value) {
    return value ? "yes" : "no";
  }
}
