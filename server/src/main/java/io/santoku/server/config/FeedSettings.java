package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.Setting.declare;

import java.util.List;

/// The settings for replicas that follow this server through `PSYNC`.
public final class FeedSettings {
  public static final Setting<Long> REPL_BACKLOG_SIZE =
      declare("repl-backlog-size", memory(1), "1mb")
          .applied(
              "How much of the latest writes is kept for a replica that reconnects. The"
                  + " memory is taken when the first replica comes");

  public static final Setting<Long> REPL_BACKLOG_TTL =
      declare("repl-backlog-ttl", longInteger(0, Long.MAX_VALUE), "3600")
          .applied("Seconds that the backlog outlives the last replica; 0 is for ever");

  public static final Setting<Long> REPL_PING_REPLICA_PERIOD =
      declare("repl-ping-replica-period", longInteger(1, Integer.MAX_VALUE), "10")
          .alias("repl-ping-slave-period")
          .applied("Seconds between pings to replicas");

  public static final Setting<Long> REPL_TIMEOUT =
      declare("repl-timeout", longInteger(1, Integer.MAX_VALUE), "60")
          .applied("Seconds of silence after which a link to a replica or primary is dropped");

  public static final List<Setting<?>> ALL =
      List.of(REPL_BACKLOG_SIZE, REPL_BACKLOG_TTL, REPL_PING_REPLICA_PERIOD, REPL_TIMEOUT);

  private FeedSettings() {}
}
