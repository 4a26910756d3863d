package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.NumberTypes.permissions;
import static io.santoku.server.config.PathTypes.directory;
import static io.santoku.server.config.PathTypes.optionalFile;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.oneOf;
import static io.santoku.server.config.WordTypes.shutdownOptions;
import static io.santoku.server.config.WordTypes.yesOrNo;

import io.santoku.engine.durability.DurabilityPolicy.SaveRule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Every setting. Those that the server obeys are declared here or in a class for their topic, and
/// are listed by [SettingTopic]; the rest of Redis's are in [UnsupportedSettings] and
/// [IgnoredSettings].
public final class SettingCatalog {
  public static final int MAX_DATABASES = 1024;

  private static final int MAX_INT = Integer.MAX_VALUE;

  public static final Setting<Integer> PORT =
      declare("port", integer(0, 65_535), "6379")
          .startupOnly()
          .applied("TCP port for Redis clients; 0 turns it off");

  public static final Setting<List<BindAddress>> BIND =
      declare("bind", BindAddress.LIST_TYPE, "127.0.0.1 -::1")
          .startupOnly()
          .applied(
              "Addresses to listen on. * is all of IPv4 and ::* all of IPv6. A leading -"
                  + " lets the server start without that address");

  /// Read it with [Settings#locate].
  public static final Setting<Optional<Path>> UNIXSOCKET =
      declare("unixsocket", optionalFile(), "").startupOnly().applied("Unix socket to listen on");

  public static final Setting<Integer> UNIXSOCKETPERM =
      declare("unixsocketperm", permissions(), "0")
          .startupOnly()
          .applied("The socket's permissions; 0 leaves them to the umask");

  public static final Setting<Integer> TCP_BACKLOG =
      declare("tcp-backlog", integer(0, MAX_INT), "511")
          .startupOnly()
          .applied("Connections that may wait to be accepted");

  public static final Setting<Integer> TCP_KEEPALIVE =
      declare("tcp-keepalive", integer(0, MAX_INT), "300")
          .applied("Seconds of silence before TCP probes a client; 0 never probes");

  public static final Setting<Boolean> PROTECTED_MODE =
      declare("protected-mode", yesOrNo(), "yes")
          .applied("Serve only this machine while there is no password");

  public static final Setting<Password> REQUIREPASS =
      declare("requirepass", Password.TYPE, "")
          .applied("The password of the user default. It is never logged");

  public static final Setting<Integer> MAXCLIENTS =
      declare("maxclients", integer(1, 0xFFFF_FFFFL), "10000")
          .applied("Most clients connected at once");

  public static final Setting<Integer> TIMEOUT =
      declare("timeout", integer(0, MAX_INT), "0")
          .applied(
              "Seconds before an idle client is dropped; 0 never drops. Subscribers,"
                  + " monitors and blocked clients are never idle");

  public static final Setting<Integer> CLIENT_STALL_TIMEOUT =
      declare("client-stall-timeout", integer(1, MAX_INT), "60")
          .applied(
              "Seconds after which a client with unsent replies that neither reads nor"
                  + " sends is dropped. Santoku's own");

  public static final Setting<Long> PROTO_MAX_BULK_LEN =
      declare("proto-max-bulk-len", memory(1 << 20), "512mb")
          .applied("Longest argument of a request; more than 512mb acts as 512mb");

  public static final Setting<Long> CLIENT_QUERY_BUFFER_LIMIT =
      declare("client-query-buffer-limit", memory(1 << 20), "1gb")
          .applied("Most unprocessed input held for one client");

  public static final Setting<OutputBufferLimits> CLIENT_OUTPUT_BUFFER_LIMIT =
      declare(
              "client-output-buffer-limit",
              OutputBufferLimits.TYPE,
              "normal 0 0 0 replica 256mb 64mb 60 pubsub 32mb 8mb 60")
          .applied(
              "A client is dropped when it has the hard size unsent, or after the seconds"
                  + " above the soft size; 0 sets no limit. Subscribers and monitors are of class"
                  + " pubsub, those that follow through PSYNC of class replica, and all others"
                  + " normal");

  public static final Setting<Integer> DATABASES =
      declare("databases", integer(1, MAX_DATABASES), "16")
          .startupOnly()
          .applied("Number of databases");

  public static final Setting<Long> MAXMEMORY =
      declare("maxmemory", memory(0), "0").applied("Most memory for data; 0 sets no limit");

  public static final Setting<String> MAXMEMORY_POLICY =
      declare("maxmemory-policy", WordTypes.evictionPolicy(), "noeviction")
          .applied(
              "What happens at maxmemory. noeviction refuses writes, the allkeys policies"
                  + " evict any key, and the volatile ones only keys that expire. allkeys-s3fifo"
                  + " is the best for a cache");

  public static final Setting<Integer> MAXMEMORY_SAMPLES =
      declare("maxmemory-samples", integer(1, 64), "5").applied("Keys compared for each eviction");

  public static final Setting<Integer> LFU_LOG_FACTOR =
      declare("lfu-log-factor", integer(0, MAX_INT), "10")
          .applied("How slowly a key's use counter grows");

  public static final Setting<Integer> LFU_DECAY_TIME =
      declare("lfu-decay-time", integer(0, MAX_INT), "1")
          .applied("Idle minutes that take one off a key's use counter; 0 never does");

  public static final Setting<Boolean> APPENDONLY =
      declare("appendonly", yesOrNo(), "yes")
          .applied("Log every write before acknowledging it. Redis's default is no");

  public static final Setting<String> APPENDFSYNC =
      declare("appendfsync", oneOf("everysec", "always", "no"), "everysec")
          .applied("When the log is forced to the disk");

  public static final Setting<List<SaveRule>> SAVE =
      declare("save", new SaveRulesType(), "3600 1 300 100 60 10000")
          .applied(
              "Take a snapshot once both the seconds and the changes of a pair have passed"
                  + " since the last. The first save line replaces these rules, later ones add to"
                  + " it, and \"\" clears them");

  public static final Setting<Integer> AUTO_AOF_REWRITE_PERCENTAGE =
      declare("auto-aof-rewrite-percentage", integer(0, MAX_INT), "100")
          .applied(
              "Take a snapshot when the log since the last one exceeds this share of its"
                  + " size; 0 never does");

  public static final Setting<Long> AUTO_AOF_REWRITE_MIN_SIZE =
      declare("auto-aof-rewrite-min-size", memory(0), "64mb")
          .applied("A log no longer than this leads to no snapshot");

  public static final Setting<Integer> SNAPSHOTS_KEPT =
      declare("snapshots-kept", integer(1, 1000), "2")
          .applied("Snapshots to keep, with the logs since the oldest. Santoku's own");

  public static final Setting<Boolean> STOP_WRITES_ON_BGSAVE_ERROR =
      declare("stop-writes-on-bgsave-error", yesOrNo(), "yes")
          .applied("With save rules and no log, refuse writes while snapshots fail");

  public static final Setting<String> SHUTDOWN_ON_SIGTERM =
      declare("shutdown-on-sigterm", shutdownOptions(), "default")
          .applied(
              "Whether SIGTERM and SIGINT take a last snapshot; by default they do if there"
                  + " are save rules. now and force change nothing");

  public static final Setting<Boolean> FORCE_RECOVERY =
      declare("force-recovery", yesOrNo(), "no")
          .startupOnly()
          .applied("Start even if the log is damaged, without the damaged part. Santoku's own");

  /// Absolute, and known to exist at start-up.
  public static final Setting<Path> DIR =
      declare("dir", directory(), ".")
          .protectedFromClients()
          .applied("Directory for data, and where relative paths start; it must exist");

  /// Read it with [Settings#locate].
  public static final Setting<Optional<Path>> PIDFILE =
      declare("pidfile", optionalFile(), "").startupOnly().applied("File to hold the process id");

  public static final Setting<String> LOGLEVEL =
      declare("loglevel", oneOf("debug", "verbose", "notice", "warning", "nothing"), "notice")
          .applied("How much is logged");

  /// Read it with [Settings#locate].
  public static final Setting<Optional<Path>> LOGFILE =
      declare("logfile", optionalFile(), "")
          .startupOnly()
          .applied(
              "File to log to, instead of standard output. It can be rotated at any time."
                  + " Times are in UTC");

  public static final Setting<Integer> EVENT_LOOPS =
      declare("event-loops", integer(0, 1024), "0")
          .startupOnly()
          .applied("Threads that serve clients; 0 means one for each core. Santoku's own");

  public static final Setting<String> TRANSPORT =
      declare("transport", oneOf("auto", "io_uring", "epoll", "nio"), "auto")
          .startupOnly()
          .applied("How sockets are served; auto takes the first that works. Santoku's own");

  /// The settings that the server obeys.
  public static final List<Setting<?>> APPLIED =
      SettingTopic.all().stream().flatMap(topic -> topic.settings().stream()).toList();

  static final List<Setting<?>> ALL = all();

  private static final Map<String, Setting<?>> BY_NAME = indexByName();

  private SettingCatalog() {}

  /// The setting with this name or alias, in any case.
  static @Nullable Setting<?> find(String name) {
    return BY_NAME.get(name.toLowerCase(Locale.ROOT));
  }

  private static List<Setting<?>> all() {
    List<Setting<?>> all = new ArrayList<>(APPLIED);
    all.addAll(UnsupportedSettings.all());
    all.addAll(IgnoredSettings.all());
    return List.copyOf(all);
  }

  private static Map<String, Setting<?>> indexByName() {
    Map<String, Setting<?>> byName = new HashMap<>();
    for (Setting<?> setting : ALL) {
      for (String name : setting.names()) {
        if (byName.put(name, setting) != null) {
          throw new AssertionError(name + " is declared twice");
        }
      }
    }
    return Map.copyOf(byName);
  }
}
