package io.santoku.redis.admin;

import io.santoku.engine.DatabaseSummary;
import io.santoku.engine.Store;
import io.santoku.engine.StoreCounter;
import io.santoku.engine.durability.DurabilityStatus;
import io.santoku.engine.durability.LoadProgress;
import io.santoku.engine.eviction.MemoryPolicy;
import io.santoku.engine.memory.AddressSpace;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.stats.ProcessUsage;
import io.santoku.network.LoopLoad;
import io.santoku.network.Network;
import io.santoku.network.NetworkCounter;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.ScriptFacts;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.pubsub.TopicKind;
import io.santoku.redis.router.DataFigures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The text of one `INFO` reply, under Redis's field names. A field with no meaning here is left
/// out. It takes no lock, so its figures are recent rather than of one moment.
final class InfoReport {
  /// Sections that `all` adds to the default ones.
  private static final Set<String> LONG_SECTIONS = Set.of("commandstats", "latencystats");

  private static final String SIZE_UNITS = "KMGTP";

  private final Client client;
  private final Set<String> wanted;
  private final ServerState server;
  private final Store store;
  private final Network network;
  private final StringBuilder text = new StringBuilder();

  /// The sections are named in lower case; none means the default ones.
  InfoReport(Client client, Set<String> wanted) {
    this.client = client;
    this.wanted = wanted;
    this.server = client.server();
    this.store = server.store();
    this.network = server.network();
  }

  /// What the data in this process takes; in a cluster, that of every copy.
  static long heldBytes(ServerState server) {
    return server.isInCluster()
        ? server.engine().allocator().allocatedBytes()
        : server.store().usedBytes();
  }

  boolean needsFigures() {
    return includes("memory") || includes("stats") || includes("keyspace");
  }

  /// Whether it was asked by name for a section that is nothing without them.
  boolean namesFigures() {
    return wanted.contains("memory") || wanted.contains("keyspace");
  }

  /// Without figures of the data, it leaves out what would show them.
  String render(@Nullable DataFigures data) {
    var commands = new CommandStatistics(server, this::field);
    var sections = new LinkedHashMap<String, Runnable>();
    sections.put("Server", this::server);
    sections.put("Clients", this::clients);
    if (data != null) {
      sections.put("Memory", () -> memory(data));
    }
    sections.put("Persistence", this::persistence);
    sections.put("Stats", () -> stats(data));
    sections.put("Replication", () -> RoleCommands.describe(server.replication(), this::field));
    sections.put("CPU", this::cpu);
    sections.put("Modules", () -> {});
    sections.put("Commandstats", commands::calls);
    sections.put("Errorstats", commands::errors);
    sections.put("Latencystats", commands::latencies);
    sections.put("Cluster", () -> field("cluster_enabled", client.seesCluster() ? 1 : 0));
    if (data != null) {
      sections.put("Keyspace", () -> keyspace(data));
    }
    sections.put("Debug", this::debug);
    sections.forEach((title, section) -> {
      if (includes(title.toLowerCase(Locale.ROOT))) {
        text.append(text.isEmpty() ? "# " : "\r\n# ").append(title).append("\r\n");
        section.run();
      }
    });
    return text.toString();
  }

  private boolean includes(String section) {
    if (wanted.contains(section) || wanted.contains("everything")) {
      return true;
    }
    boolean wantsDefault = wanted.isEmpty() || wanted.contains("default");
    return !section.equals("debug")
        && (wanted.contains("all") || (wantsDefault && !LONG_SECTIONS.contains(section)));
  }

  private void server() {
    long uptimeSeconds = (System.nanoTime() - server.startedNanos()) / 1_000_000_000;
    field("redis_version", ServerState.REDIS_VERSION);
    field("redis_git_sha1", "00000000");
    field("santoku_version", server.host().version());
    field("redis_mode", client.mode());
    field(
        "os",
        String.join(
            " ",
            System.getProperty("os.name"),
            System.getProperty("os.version"),
            System.getProperty("os.arch")));
    field("arch_bits", 64);
    field("java_version", Runtime.version());
    field("multiplexing_api", network.transport().label());
    field("event_loops", network.loopCount());
    field("process_id", ProcessHandle.current().pid());
    field("run_id", server.runId());
    field("tcp_port", server.host().port());
    field("server_time_usec", store.clock().millis() * 1000);
    field("uptime_in_seconds", uptimeSeconds);
    field("uptime_in_days", uptimeSeconds / (24 * 60 * 60));
    field("config_file", server.host().configuration().fileName());
  }

  private void clients() {
    field("connected_clients", network.clientCount());
    field("maxclients", network.limits().maxClients());
    List<Client> clients = Clients.of(server);
    field("blocked_clients", clients.stream().filter(Client::isBlocked).count());
    field("tracking_clients", server.tracking().clientCount());
    field("pubsub_clients", clients.stream().filter(client -> client.subscriber() != null).count());
    field("watching_clients", clients.stream().filter(client -> client.watcher() != null).count());
    field("total_watched_keys", sum(each -> each.store().watchedKeys()));
    field("total_blocking_keys", sum(each -> each.waitingRoom().keyCount()));
    field("total_blocking_keys_on_nokey", sum(each -> each.waitingRoom().countKeysEndingWaits()));
  }

  private void memory(DataFigures data) {
    long held = heldBytes(server);
    MemoryPolicy policy = store.memoryPolicy();
    Allocator allocator = server.engine().allocator();
    size("used_memory", data.usedBytes());
    size("used_memory_peak", data.peakBytes());
    ProcessUsage.read()
        .ifPresent(usage -> {
          size("used_memory_rss", usage.residentBytes());
          ratio("mem_fragmentation_ratio", usage.residentBytes(), held);
          field("mem_fragmentation_bytes", usage.residentBytes() - held);
        });
    long allocated = allocator.allocatedBytes();
    long active = allocator.activeBytes();
    field("allocator_allocated", allocated);
    field("allocator_active", active);
    field("allocator_resident", allocator.residentBytes());
    ratio("allocator_frag_ratio", active, allocated);
    size("total_system_memory", AddressSpace.physicalMemoryBytes());
    ScriptFacts scripts = server.scriptFacts();
    size("used_memory_lua", scripts.scriptInterpreterBytes.get());
    field("used_memory_vm_eval", scripts.scriptInterpreterBytes.get());
    field("used_memory_vm_functions", scripts.functionInterpreterBytes.get());
    field("used_memory_scripts_eval", scripts.sourceBytes);
    field("number_of_cached_scripts", scripts.scriptCount);
    size("maxmemory", policy.maxBytes());
    field("maxmemory_policy", policy.eviction().label());
    field("mem_not_counted_for_evict", 0);
    field("mem_clients_normal", network.allocator().allocatedBytes());
    field("mem_allocator", "santoku");
    field("lazyfree_pending_objects", sum(each -> each.store().keysAwaitingRelease()));
    for (int database = 0; database < store.databaseCount(); database++) {
      DatabaseSummary summary = data.databases().get(database);
      if (summary.keys() > 0) {
        field("used_memory_db" + database, summary.usedBytes());
      }
      if (policy.setsApart(database)) {
        field("maxmemory_db" + database, policy.ownMaxBytesOf(database));
        field("maxmemory_policy_db" + database, policy.evictionOf(database).label());
      }
    }
  }

  private void persistence() {
    DurabilityStatus status = server.durability().status();
    List<DurabilityStatus> all =
        server.everyStore().get().map(each -> each.durability().status()).toList();
    boolean running = all.stream().anyMatch(DurabilityStatus::isSnapshotPending);
    String outcome = all.stream().allMatch(each -> each.snapshotFailure() == null) ? "ok" : "err";
    field("loading", store.isLoading() ? 1 : 0);
    if (store.isLoading()) {
      LoadProgress progress = server.durability().progress();
      field("loading_total_bytes", progress.totalBytes());
      field("loading_loaded_bytes", progress.loadedBytes());
      decimal("loading_loaded_perc", progress.percent());
    }
    field(
        "rdb_changes_since_last_save",
        all.stream().mapToLong(DurabilityStatus::changesSinceSnapshot).sum());
    field("rdb_bgsave_in_progress", running ? 1 : 0);
    field("rdb_last_save_time", status.lastSnapshotMillis() / 1000);
    field("rdb_last_bgsave_status", outcome);
    field("rdb_last_bgsave_time_sec", Math.floorDiv(status.lastDurationMillis(), 1000));
    field("rdb_current_bgsave_time_sec", Math.floorDiv(status.runningMillis(), 1000));
    field("rdb_saves", status.snapshotsTaken());
    field("aof_enabled", status.logged() ? 1 : 0);
    field("aof_rewrite_in_progress", running ? 1 : 0);
    field("aof_rewrite_scheduled", status.snapshotScheduled() ? 1 : 0);
    field("aof_last_bgrewrite_status", outcome);
    field("aof_last_write_status", status.logged() && status.writeFailure() != null ? "err" : "ok");
    if (!store.nonDurableDatabases().isEmpty()) {
      field(
          "non_durable_databases",
          store.nonDurableDatabases().stream()
              .map(String::valueOf)
              .collect(Collectors.joining(",")));
    }
    if (status.logged()) {
      field(
          "aof_current_size",
          all.stream().mapToLong(each -> each.snapshotBytes() + each.logBytes()).sum());
      field("aof_base_size", all.stream().mapToLong(DurabilityStatus::snapshotBytes).sum());
    }
  }

  private void stats(@Nullable DataFigures data) {
    count("total_connections_received", NetworkCounter.CONNECTIONS_ACCEPTED);
    count("total_commands_processed", NetworkCounter.REQUESTS);
    field(
        "instantaneous_ops_per_sec",
        Math.round(network.rates().perSecond(NetworkCounter.REQUESTS)));
    server.replication().describeCounts(this::field);
    count("total_net_input_bytes", NetworkCounter.BYTES_RECEIVED);
    count("total_net_output_bytes", NetworkCounter.BYTES_SENT);
    decimal(
        "instantaneous_input_kbps",
        network.rates().perSecond(NetworkCounter.BYTES_RECEIVED) / 1024);
    decimal(
        "instantaneous_output_kbps", network.rates().perSecond(NetworkCounter.BYTES_SENT) / 1024);
    count("rejected_connections", NetworkCounter.CONNECTIONS_REFUSED);
    if (data != null) {
      field("expired_subkeys", data.count(StoreCounter.EXPIRED_FIELDS));
      field("expired_keys", data.count(StoreCounter.EXPIRED_KEYS));
      field("evicted_keys", data.count(StoreCounter.EVICTED_KEYS));
      field("keyspace_hits", data.count(StoreCounter.HITS));
      field("keyspace_misses", data.count(StoreCounter.MISSES));
    }
    field("pubsub_channels", server.broker().names(TopicKind.CHANNEL).size());
    field("pubsub_patterns", server.broker().names(TopicKind.PATTERN).size());
    field("pubsubshard_channels", server.broker().names(TopicKind.SHARD_CHANNEL).size());
    field("tracking_total_keys", server.tracking().keyCount());
    field("tracking_total_items", server.tracking().itemCount());
    field("tracking_total_prefixes", server.tracking().prefixCount());
    count("total_error_replies", NetworkCounter.ERROR_REPLIES);
    count("client_query_buffer_limit_disconnections", NetworkCounter.DROPPED_FOR_INPUT);
    count("client_output_buffer_limit_disconnections", NetworkCounter.DROPPED_FOR_OUTPUT);
    count("eventloop_cycles", NetworkCounter.ROUNDS);
    micros("eventloop_duration_sum", NetworkCounter.ROUND_NANOS);
    micros("eventloop_duration_cmd_sum", NetworkCounter.REQUEST_NANOS);
    count("acl_access_denied_auth", NetworkCounter.FAILED_LOGINS);
    count("acl_access_denied_cmd", NetworkCounter.DENIED_COMMANDS);
    count("acl_access_denied_key", NetworkCounter.DENIED_KEYS);
    count("acl_access_denied_channel", NetworkCounter.DENIED_CHANNELS);
  }

  private void cpu() {
    ProcessUsage.read()
        .ifPresent(usage -> {
          decimal("used_cpu_sys", usage.systemSeconds());
          decimal("used_cpu_user", usage.userSeconds());
        });
  }

  private void keyspace(DataFigures data) {
    for (int database = 0; database < store.databaseCount(); database++) {
      DatabaseSummary summary = data.databases().get(database);
      if (summary.keys() > 0) {
        field(
            "db" + database,
            ("keys=" + summary.keys())
                + (",expires=" + summary.keysWithDeadline())
                + (",avg_ttl=" + summary.averageTimeToLiveMillis()));
      }
    }
  }

  private void debug() {
    List<LoopLoad> loads = network.loads();
    field("eventloop_duration_aof_sum", 0); // The log has a thread of its own.
    micros("eventloop_duration_cron_sum", NetworkCounter.TICK_NANOS);
    field(
        "eventloop_duration_max",
        loads.stream().mapToLong(LoopLoad::longestRoundNanos).max().orElse(0) / 1000);
    field(
        "eventloop_cmd_per_cycle_max",
        loads.stream().mapToLong(LoopLoad::mostRequestsInARound).max().orElse(0));
  }

  private long sum(ToLongFunction<ServerState> figure) {
    return server.everyStore().get().mapToLong(figure).sum();
  }

  private void micros(String name, NetworkCounter nanos) {
    field(name, network.counters().total(nanos) / 1000);
  }

  private void count(String name, NetworkCounter counter) {
    field(name, network.counters().total(counter));
  }

  private void size(String name, long bytes) {
    int unit = Math.min((63 - Long.numberOfLeadingZeros(bytes | 1)) / 10, SIZE_UNITS.length());
    field(name, bytes);
    field(
        name + "_human",
        unit == 0
            ? bytes + "B"
            : twoPlaces(bytes / (double) (1L << (10 * unit))) + SIZE_UNITS.charAt(unit - 1));
  }

  private void ratio(String name, long numerator, long denominator) {
    decimal(name, denominator == 0 ? 1 : (double) numerator / denominator);
  }

  private void decimal(String name, double value) {
    field(name, twoPlaces(value));
  }

  private void field(String name, Object value) {
    text.append(name).append(':').append(value).append("\r\n");
  }

  private static String twoPlaces(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }
}
