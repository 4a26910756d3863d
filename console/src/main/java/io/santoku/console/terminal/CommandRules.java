package io.santoku.console.terminal;

import io.santoku.console.api.ApiError;
import io.santoku.redis.client.SqlStatement;
import io.santoku.redis.client.StatementSplitter;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Which commands the command line refuses, and which it asks about. These rules spare the user
/// surprises; only the ACL limits rights.
final class CommandRules {
  private static final int MAX_BLOCKING_MILLIS = 30_000;

  private static final Set<String> LOGGING_IN = names("auth, hello, reset, quit");

  private static final Set<String> NEEDING_A_CONNECTION =
      names(
          """
          subscribe, psubscribe, ssubscribe, unsubscribe, punsubscribe, sunsubscribe, monitor,
          sync, psync, replconf, asking, readonly, readwrite, script debug, client reply,
          client tracking, client caching, client setname, client setinfo, client no-evict,
          client no-touch\
          """);

  private static final Set<String> DESTRUCTIVE =
      names(
          """
          flushall, flushdb, swapdb, delprefix, del, unlink, delex, delifeq, migrate, ltrim, xtrim,
          zremrangebylex, zremrangebyrank, zremrangebyscore, xgroup destroy, script flush,
          function delete, function flush, function restore, acl setuser, acl deluser, acl load,
          config set, config resetstat, slowlog reset, client kill, client pause, shutdown, debug,
          replicaof, slaveof, failover, raft handover, raft promote, raft remove, raft replace,
          cluster drain, cluster pin, cluster remove, cluster set-copies\
          """);

  private CommandRules() {}

  /// Refuses the request unless every command can do its work on a connection that ends with it.
  static void requireRunnable(List<TypedCommand> commands) {
    boolean isInTransaction = false;
    boolean isWatching = false;
    for (TypedCommand command : commands) {
      if (command.isAmong(LOGGING_IN)) {
        throw refusal("Commands run as the user who has logged in to the console, in RESP3");
      } else if (command.isAmong(NEEDING_A_CONNECTION)) {
        throw refusal("This command needs a connection that lasts, such as that of redis-cli");
      } else if (!isInTransaction) {
        requireShortWait(command);
      }
      switch (command.name()) {
        case "multi" -> isInTransaction = true;
        case "watch" -> isWatching = true;
        case "exec", "discard" -> {
          isInTransaction = false;
          isWatching = false;
        }
        default -> {}
      }
    }
    if (isInTransaction || isWatching) {
      throw refusal("WATCH and MULTI last for one request, so their EXEC must be in the same one");
    }
  }

  static boolean isDestructive(TypedCommand command) {
    return command.name().equals("sql")
        ? StatementSplitter.split(command.text(1)).stream().anyMatch(SqlStatement::isDestructive)
        : command.isAmong(DESTRUCTIVE);
  }

  /// What a longer wait took from a list might come when nobody is left to see it.
  private static void requireShortWait(TypedCommand command) {
    Double millis = timeoutMillisOf(command);
    if (millis != null && !(millis >= 1 && millis <= MAX_BLOCKING_MILLIS)) {
      throw refusal(
          "Here a command that blocks needs a timeout above 0, of at most "
              + MAX_BLOCKING_MILLIS / 1000
              + " seconds");
    }
  }

  /// Null if it does not block.
  private static @Nullable Double timeoutMillisOf(TypedCommand command) {
    int last = command.words().size() - 1;
    return switch (command.name()) {
      case "blpop", "brpop", "brpoplpush", "blmove", "bzpopmin", "bzpopmax" ->
          1000 * numberAt(command, last);
      case "blmpop", "bzmpop" -> 1000 * numberAt(command, 1);
      case "wait", "waitaof" -> numberAt(command, last);
      case "xread", "xreadgroup" -> blockOptionOf(command);
      default -> null;
    };
  }

  private static @Nullable Double blockOptionOf(TypedCommand command) {
    Double millis = null;
    for (int i = 1; i < command.words().size() && !command.keyword(i).equals("streams"); i++) {
      switch (command.keyword(i)) {
        case "group" -> i += 2;
        case "block" -> millis = numberAt(command, i + 1);
        default -> {}
      }
    }
    return millis;
  }

  private static double numberAt(TypedCommand command, int index) {
    try {
      return Double.parseDouble(command.text(index));
    } catch (NumberFormatException _) {
      return Double.NaN;
    }
  }

  private static ApiError refusal(String reason) {
    return ApiError.badRequest(reason + ". Nothing has run");
  }

  private static Set<String> names(String list) {
    return Set.of(list.split(",\\s", -1));
  }
}
