package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.oneOf;
import static io.santoku.server.config.WordTypes.someOf;
import static io.santoku.server.config.WordTypes.text;
import static io.santoku.server.config.WordTypes.words;
import static io.santoku.server.config.WordTypes.yesOrNo;

import io.santoku.server.config.Setting.Declaration;
import java.util.ArrayList;
import java.util.List;

/// The settings of Redis 6.2 to 8.8 and Valkey 9.1 that have no meaning here, grouped by why. They
/// keep Redis's types, ranges and defaults, so that files and tools made for Redis go on working.
final class IgnoredSettings {
  private static final long MAX_INT = Integer.MAX_VALUE;
  private static final long MAX_LONG = Long.MAX_VALUE;

  private IgnoredSettings() {}

  static List<Setting<?>> all() {
    List<Setting<?>> all = new ArrayList<>();
    for (List<Declaration<?>> group :
        List.of(
            tuningOfRedisInternals(),
            persistence(),
            replication(),
            cluster(),
            otherListeners(),
            absentCommands(),
            process())) {
      for (Declaration<?> declaration : group) {
        all.add(declaration.ignored());
      }
    }
    return all;
  }

  /// Santoku has its own threads, allocator and encodings.
  private static List<Declaration<?>> tuningOfRedisInternals() {
    return List.of(
        declare("active-defrag-cycle-max", longInteger(1, 99), "25"),
        declare("active-defrag-cycle-min", longInteger(1, 99), "1"),
        declare("active-defrag-cycle-us", longInteger(0, 100_000), "500"),
        declare("active-defrag-ignore-bytes", memory(1), "100mb"),
        declare("active-defrag-max-scan-fields", longInteger(1, MAX_LONG), "1000"),
        declare("active-defrag-threshold-lower", longInteger(0, 1000), "10"),
        declare("active-defrag-threshold-upper", longInteger(0, 1000), "100"),
        declare("active-expire-effort", longInteger(1, 10), "1"),
        declare("activedefrag", yesOrNo(), "no"),
        declare("activerehashing", yesOrNo(), "yes"),
        declare("array-slice-size", longInteger(256, 65_536), "4096"),
        declare("array-sparse-kmax", longInteger(0, 256), "10"),
        declare("array-sparse-kmin", longInteger(0, 256), "5"),
        declare("dynamic-hz", yesOrNo(), "yes"),
        declare("events-per-io-thread", longInteger(0, MAX_INT), "2"),
        declare("hash-seed", text(), "").startupOnly(),
        declare("hz", longInteger(0, MAX_INT), "10"),
        declare("io-threads", longInteger(1, 256), "1").startupOnly(),
        declare("io-threads-always-active", yesOrNo(), "no"),
        declare("io-threads-do-reads", yesOrNo(), "no").startupOnly(),
        declare("jemalloc-bg-thread", yesOrNo(), "yes"),
        declare("lazyexpire-nested-arbitrary-keys", yesOrNo(), "yes").unlisted(),
        declare("lazyfree-lazy-eviction", yesOrNo(), "no"),
        declare("lazyfree-lazy-expire", yesOrNo(), "no"),
        declare("lazyfree-lazy-server-del", yesOrNo(), "no"),
        declare("lazyfree-lazy-user-del", yesOrNo(), "no"),
        declare("lazyfree-lazy-user-flush", yesOrNo(), "no"),
        declare("list-compress-depth", longInteger(0, MAX_INT), "0"),
        declare("list-max-ziplist-entries", longInteger(0, MAX_LONG), "512"),
        declare("list-max-ziplist-value", longInteger(0, MAX_LONG), "64"),
        declare("lookahead", longInteger(1, MAX_INT), "16"),
        declare("max-new-connections-per-cycle", longInteger(1, 1000), "10"),
        declare("maxmemory-eviction-tenacity", longInteger(0, 100), "10"),
        declare("min-io-threads-avoid-copy-reply", longInteger(0, MAX_INT), "7"),
        declare("min-string-size-avoid-copy-reply", longInteger(0, MAX_INT), "16384"),
        declare("min-string-size-avoid-copy-reply-threaded", longInteger(0, MAX_INT), "65536"),
        declare("mptcp", yesOrNo(), "no").startupOnly(),
        declare("prefetch-batch-max-size", longInteger(0, 128), "16"),
        declare("stream-node-max-bytes", memory(0), "4096"));
  }

  /// These are about Redis's own files.
  private static List<Declaration<?>> persistence() {
    return List.of(
        declare("aof-disable-auto-gc", yesOrNo(), "no").unlisted(),
        declare("aof-load-corrupt-tail-max-size", longInteger(0, MAX_LONG), "0"),
        declare("aof-rewrite-incremental-fsync", yesOrNo(), "yes"),
        declare("aof-timestamp-enabled", yesOrNo(), "no"),
        declare("aof-use-rdb-preamble", yesOrNo(), "yes"),
        declare("key-load-delay", longInteger(Integer.MIN_VALUE, MAX_INT), "0").unlisted(),
        declare("loading-process-events-interval-bytes", memory(1024), "2mb").unlisted(),
        declare("no-appendfsync-on-rewrite", yesOrNo(), "no"),
        declare("rdb-del-sync-files", yesOrNo(), "no"),
        declare("rdb-key-save-delay", longInteger(Integer.MIN_VALUE, MAX_INT), "0").unlisted(),
        declare("rdb-save-incremental-fsync", yesOrNo(), "yes"),
        declare("rdb-version-check", oneOf("strict", "relaxed"), "strict"),
        declare("rdbchecksum", yesOrNo(), "yes").startupOnly(),
        declare("rdbcompression", yesOrNo(), "yes"),
        declare("sanitize-dump-payload", oneOf("no", "yes", "clients"), "no"));
  }

  /// These matter only to a server that has replicas or is one.
  private static List<Declaration<?>> replication() {
    return List.of(
        declare("bind-source-addr", text(), ""),
        declare("dual-channel-replication-enabled", yesOrNo(), "no"),
        declare("min-replicas-max-lag", longInteger(0, MAX_INT), "10").alias("min-slaves-max-lag"),
        declare(
            "propagation-error-behavior", oneOf("ignore", "panic", "panic-on-replicas"), "ignore"),
        declare("repl-disable-tcp-nodelay", yesOrNo(), "no"),
        declare("repl-diskless-load", oneOf("disabled", "on-empty-db", "swapdb"), "disabled"),
        declare("repl-diskless-sync", yesOrNo(), "yes"),
        declare("repl-diskless-sync-delay", longInteger(0, MAX_INT), "5"),
        declare("repl-diskless-sync-max-replicas", longInteger(0, MAX_INT), "0"),
        declare("repl-mptcp", yesOrNo(), "no").startupOnly(),
        declare("repl-rdb-channel", yesOrNo(), "yes").unlisted(),
        declare("replica-announced", yesOrNo(), "yes"),
        declare("replica-full-sync-buffer-limit", memory(0), "0"),
        declare("replica-ignore-disk-write-errors", yesOrNo(), "no"),
        declare("replica-ignore-maxmemory", yesOrNo(), "yes").alias("slave-ignore-maxmemory"),
        declare("replica-lazy-flush", yesOrNo(), "no").alias("slave-lazy-flush"),
        declare("replica-priority", longInteger(0, MAX_INT), "100").alias("slave-priority"),
        declare("replica-read-only", yesOrNo(), "yes").alias("slave-read-only"),
        declare("shutdown-timeout", longInteger(0, MAX_INT), "10"));
  }

  /// These matter only with `cluster-enabled`.
  private static List<Declaration<?>> cluster() {
    return List.of(
        declare("availability-zone", text(), ""),
        declare("cluster-allow-pubsubshard-when-down", yesOrNo(), "yes"),
        declare("cluster-allow-reads-when-down", yesOrNo(), "no"),
        declare("cluster-allow-replica-migration", yesOrNo(), "yes"),
        declare("cluster-announce-bus-port", longInteger(0, 65_535), "0"),
        declare("cluster-announce-client-ipv4", text(), ""),
        declare("cluster-announce-client-ipv6", text(), ""),
        declare("cluster-announce-client-port", longInteger(0, 65_535), "0"),
        declare("cluster-announce-client-tls-port", longInteger(0, 65_535), "0"),
        declare("cluster-announce-human-nodename", text(), ""),
        declare("cluster-blacklist-ttl", longInteger(0, MAX_LONG), "60"),
        declare("cluster-compatibility-sample-ratio", longInteger(0, 100), "0"),
        declare("cluster-config-file", text(), "nodes.conf").startupOnly(),
        declare("cluster-config-save-behavior", oneOf("sync", "best-effort"), "sync"),
        declare("cluster-databases", longInteger(1, MAX_INT), "1").startupOnly(),
        declare("cluster-link-sendbuf-limit", memory(0), "0"),
        declare("cluster-manual-failover-timeout", longInteger(1, MAX_INT), "5000"),
        declare("cluster-message-gossip-perc", longInteger(0, 100), "10"),
        declare("cluster-migration-barrier", longInteger(0, MAX_INT), "1"),
        declare("cluster-node-timeout", longInteger(0, MAX_LONG), "15000"),
        declare("cluster-ping-interval", longInteger(0, MAX_LONG), "0").unlisted(),
        declare("cluster-port", longInteger(0, 65_535), "0").startupOnly(),
        declare("cluster-replica-no-failover", yesOrNo(), "no").alias("cluster-slave-no-failover"),
        declare("cluster-replica-validity-factor", longInteger(0, MAX_INT), "10")
            .alias("cluster-slave-validity-factor"),
        declare("cluster-require-full-coverage", yesOrNo(), "yes"),
        declare("cluster-slot-migration-handoff-max-lag-bytes", memory(0), "1mb"),
        declare("cluster-slot-migration-log-max-len", longInteger(0, MAX_LONG), "1000"),
        declare("cluster-slot-migration-max-archived-tasks", longInteger(0, MAX_INT), "32")
            .unlisted(),
        declare(
                "cluster-slot-migration-sync-buffer-drain-timeout",
                longInteger(0, MAX_LONG),
                "60000")
            .unlisted(),
        declare("cluster-slot-migration-write-pause-timeout", longInteger(0, MAX_LONG), "10000"),
        declare("cluster-slot-stats-enabled", someOf("no", "yes", "cpu", "net", "mem"), "no"),
        declare(
            "slot-migration-max-failover-repl-bytes",
            words("a size, or -1", IgnoredSettings::checkMemoryOrUnlimited),
            "0"));
  }

  /// These tune Redis's way of accepting TLS clients, or matter only with `rdma-port`.
  private static List<Declaration<?>> otherListeners() {
    return List.of(
        declare("max-new-tls-connections-per-cycle", longInteger(1, 1000), "1"),
        declare("rdma-bind", words(), ""),
        declare("rdma-completion-vector", longInteger(-1, 1024), "-1").startupOnly(),
        declare("rdma-rx-size", memory(1), "1mb").startupOnly());
  }

  /// These shape commands that Santoku does not have.
  private static List<Declaration<?>> absentCommands() {
    return List.of(
        declare("commandlog-large-reply-max-len", longInteger(0, MAX_LONG), "128"),
        declare("commandlog-large-request-max-len", longInteger(0, MAX_LONG), "128"),
        declare("commandlog-reply-larger-than", longInteger(-1, MAX_LONG), "1048576"),
        declare("commandlog-request-larger-than", longInteger(-1, MAX_LONG), "1048576"),
        declare("debug-context", text(), ""),
        declare("enable-debug-assert", yesOrNo(), "no").startupOnly(),
        declare("enable-module-command", oneOf("no", "yes", "local"), "no").startupOnly(),
        declare("enable-protected-configs", oneOf("no", "yes", "local"), "no").startupOnly(),
        declare("key-memory-histograms", yesOrNo(), "no"),
        declare("lua-enable-deprecated-api", yesOrNo(), "no").unlisted().startupOnly(),
        declare("lua-enable-insecure-api", yesOrNo(), "no").protectedFromClients(),
        declare("lua-replicate-commands", yesOrNo(), "yes"),
        declare("stream-idmp-duration", longInteger(1, 86_400), "100"),
        declare("stream-idmp-maxsize", longInteger(1, 10_000), "100"),
        declare("vset-force-single-threaded-execution", yesOrNo(), "no"));
  }

  /// How Redis presents itself to the operating system and in its log.
  private static List<Declaration<?>> process() {
    return List.of(
        declare("always-show-logo", yesOrNo(), "no").startupOnly(),
        declare("aof-rewrite-cpulist", text(), "").alias("aof_rewrite_cpulist").startupOnly(),
        declare("bgsave-cpulist", text(), "").alias("bgsave_cpulist").startupOnly(),
        declare("bio-cpulist", text(), "").alias("bio_cpulist").startupOnly(),
        declare("crash-log-enabled", yesOrNo(), "yes"),
        declare("crash-memcheck-enabled", yesOrNo(), "yes"),
        declare("disable-thp", yesOrNo(), "yes").startupOnly(),
        declare("extended-redis-compatibility", yesOrNo(), "no"),
        declare("hide-user-data-from-log", yesOrNo(), "no"),
        declare("ignore-warnings", text(), ""),
        declare("locale-collate", text(), ""),
        declare("log-timestamp-format", oneOf("legacy", "iso8601", "milliseconds"), "legacy"),
        declare("oom-score-adj", oneOf("no", "yes", "relative", "absolute"), "no"),
        declare(
            "oom-score-adj-values",
            words("three scores", IgnoredSettings::checkOomScores),
            "0 200 800"),
        declare("proc-title-template", text(), "{title} {listen-addr} {server-mode}"),
        declare("server-cpulist", text(), "").alias("server_cpulist").startupOnly(),
        declare("set-proc-title", yesOrNo(), "yes").startupOnly(),
        declare("supervised", oneOf("upstart", "systemd", "auto", "no"), "no").startupOnly(),
        declare(
                "syslog-facility",
                oneOf(
                    "user", "local0", "local1", "local2", "local3", "local4", "local5", "local6",
                    "local7"),
                "local0")
            .startupOnly(),
        declare("syslog-ident", text(), "redis").startupOnly(),
        declare("use-exit-on-panic", yesOrNo(), "no").unlisted(),
        declare("watchdog-period", longInteger(0, MAX_INT), "0").unlisted());
  }

  private static void checkOomScores(List<String> words) throws BadValueException {
    requireCount(words, 3);
    try {
      for (String word : words) {
        NumberTypes.parseInteger(word, -2000, 2000);
      }
    } catch (BadValueException _) {
      throw new BadValueException(
          "Invalid oom-score-adj-values, elements must be between -2000 and 2000.");
    }
  }

  private static void checkMemoryOrUnlimited(List<String> words) throws BadValueException {
    requireCount(words, 1);
    if (!words.getFirst().equals("-1")) {
      NumberTypes.parseMemory(words.getFirst(), 0);
    }
  }

  private static void requireCount(List<String> words, int count) throws BadValueException {
    if (words.size() != count) {
      throw new BadValueException("wrong number of arguments");
    }
  }
}
