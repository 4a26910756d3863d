package io.santoku.server.config;

import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.text;
import static io.santoku.server.config.WordTypes.words;
import static io.santoku.server.config.WordTypes.yesOrNo;

import io.santoku.redis.inbound.RedisFiles;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The settings for data that comes from Redis, as files or from a primary.
public final class MigrationSettings {
  private static final Setting<String> DBFILENAME =
      declare("dbfilename", text(), "dump.rdb")
          .protectedFromClients()
          .applied("Redis's RDB file in dir, to import at the first start");

  private static final Setting<String> APPENDDIRNAME =
      declare("appenddirname", text(), "appendonlydir")
          .startupOnly()
          .applied("Redis's directory of AOF files in dir, to import at the first start");

  private static final Setting<String> APPENDFILENAME =
      declare("appendfilename", text(), "appendonly.aof")
          .startupOnly()
          .applied("Redis's AOF file, or the start of its manifest's name");

  private static final Setting<String> REPLICAOF =
      declare("replicaof", words("a host and a port", MigrationSettings::checkAddress), "")
          .alias("slaveof")
          .startupOnly()
          .applied("A Redis, Valkey or Santoku to follow. The command REPLICAOF changes it");

  public static final Setting<Password> MASTERAUTH =
      declare("masterauth", Password.TYPE, "")
          .alias("primaryauth")
          .applied("Password to give the primary");

  public static final Setting<String> MASTERUSER =
      declare("masteruser", text(), "")
          .alias("primaryuser")
          .applied("User to log in to the primary as");

  public static final Setting<Boolean> TLS_REPLICATION =
      declare("tls-replication", yesOrNo(), "no")
          .applied("Whether to reach the primary by TLS, with the tls- settings");

  public static final Setting<Boolean> REPLICA_SERVE_STALE_DATA =
      declare("replica-serve-stale-data", yesOrNo(), "yes")
          .alias("slave-serve-stale-data")
          .applied("With no, clients are told MASTERDOWN while the link to the primary is down");

  static final List<Setting<?>> ALL =
      List.of(
          DBFILENAME,
          APPENDDIRNAME,
          APPENDFILENAME,
          REPLICAOF,
          MASTERAUTH,
          MASTERUSER,
          TLS_REPLICATION,
          REPLICA_SERVE_STALE_DATA);

  private MigrationSettings() {}

  public static RedisFiles.Names fileNames(Settings settings) {
    return new RedisFiles.Names(
        ByteText.decode(settings.get(DBFILENAME)),
        ByteText.decode(settings.get(APPENDDIRNAME)),
        ByteText.decode(settings.get(APPENDFILENAME)));
  }

  /// Unresolved, or null for no one.
  public static @Nullable InetSocketAddress primary(Settings settings) {
    List<String> words = WordTypes.split(settings.get(REPLICAOF));
    return namesNoOne(words)
        ? null
        : InetSocketAddress.createUnresolved(words.getFirst(), Integer.parseInt(words.getLast()));
  }

  /// Has `CONFIG GET` and `CONFIG REWRITE` show what `REPLICAOF` has chosen.
  public static void recordPrimary(Settings settings, @Nullable InetSocketAddress primary) {
    String text = primary == null ? "" : primary.getHostString() + " " + primary.getPort();
    settings.change(draft -> draft.put(REPLICAOF, text));
  }

  private static void checkAddress(List<String> words) throws BadValueException {
    if (words.size() != 2 && !words.isEmpty()) {
      throw new BadValueException("expected a host and a port, or 'no one'");
    } else if (!namesNoOne(words)) {
      NumberTypes.parseInteger(words.getLast(), 0, 65_535);
    }
  }

  private static boolean namesNoOne(List<String> words) {
    return words.isEmpty() || String.join(" ", words).equalsIgnoreCase("no one");
  }
}
