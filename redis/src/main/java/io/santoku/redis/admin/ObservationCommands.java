package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Counts;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.stats.SlowLog;
import java.util.List;

/// `SLOWLOG` and `MONITOR`: seeing what clients have sent.
final class ObservationCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(SERVER, "SLOWLOG", "Holds the commands about the slow log."),
          CommandTable.help(SERVER, "SLOWLOG"),
          command("SLOWLOG|GET [count]", -2, "Returns the latest slow commands; -1 returns all.")
              .handledBy(ObservationCommands::slowCommands),
          command("SLOWLOG|LEN", 2, "Counts the entries of the slow log.")
              .handledBy((call, _, reply) -> reply.integer(slowLog(call).size())),
          command("SLOWLOG|RESET", 2, "Empties the slow log.")
              .handledBy(ObservationCommands::resetSlowLog),
          command("MONITOR", 1, "Shows every command as it runs.")
              .flags(NOSCRIPT)
              .notOnRouter("it would show only this node's shards")
              .handledBy(ObservationCommands::monitor));

  private static final int USUAL_COUNT = 10;

  private ObservationCommands() {}

  private static CommandBuilder command(String usage, int arity, String summary) {
    return SERVER.command(usage, summary).arity(arity).flags(ADMIN, LOADING, STALE);
  }

  private static void slowCommands(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 3) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    String error = "ERR count should be greater than or equal to -1";
    long count = arguments.count() == 3 ? Counts.atLeast(-1, arguments, 2, error) : USUAL_COUNT;
    List<SlowLog.Entry> entries = slowLog(call).newest(count == -1 ? Long.MAX_VALUE : count);
    reply.array(entries.size());
    for (SlowLog.Entry entry : entries) {
      reply.array(6);
      reply.integer(entry.id());
      reply.integer(entry.timeSeconds());
      reply.integer(entry.micros());
      reply.array(entry.arguments().size());
      entry.arguments().forEach(reply::bulk);
      reply.bulk(entry.caller().address());
      reply.bulk(entry.caller().name());
    }
  }

  private static void resetSlowLog(Call call, Request arguments, Reply reply) {
    slowLog(call).clear();
    reply.ok();
  }

  /// As in Redis, a client that asks again gets no reply.
  private static void monitor(Call call, Request arguments, Reply reply) {
    if (call.isNested()) {
      throw new ErrorReply("ERR MONITOR isn't allowed for DENY BLOCKING client");
    }
    if (!call.client().isMonitoring()) {
      call.client().startMonitoring();
      reply.ok();
    }
  }

  private static SlowLog slowLog(Call call) {
    return call.server().statistics().slowLog();
  }
}
