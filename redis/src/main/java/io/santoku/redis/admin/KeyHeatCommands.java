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
import io.santoku.redis.command.Denial;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.stats.KeyHeat;
import io.santoku.redis.stats.Monitors;
import java.util.List;

/// `KEYHEAT`: which keys are used most. It is not called `HOTKEYS`, as that ranks them by CPU time
/// and bytes, and most commands are not timed one by one here.
final class KeyHeatCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(SERVER, "KEYHEAT", "Holds the commands about the busiest keys."),
          CommandTable.help(SERVER, "KEYHEAT"),
          heat("START seconds", 3, "Counts the uses of each key on this node, for a while.")
              .handledBy(KeyHeatCommands::start),
          heat("STOP", 2, "Ends the count early.").handledBy(KeyHeatCommands::stop),
          heat("GET [count]", -2, "Returns the most used keys of the latest count.")
              .handledBy(KeyHeatCommands::get));

  private static final int MAX_SECONDS = 600;
  private static final int USUAL_COUNT = 10;
  private static final int MAX_COUNT = 1000;

  private KeyHeatCommands() {}

  private static CommandBuilder heat(String usage, int arity, String summary) {
    return SERVER
        .command("KEYHEAT|" + usage, summary)
        .arity(arity)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE);
  }

  private static void start(Call call, Request arguments, Reply reply) {
    long seconds = numberUpTo(arguments, "seconds", MAX_SECONDS);
    long now = nowMillis(call);
    if (!call.server().monitors().startCounting(new KeyHeat(now, now + 1000 * seconds))) {
      throw new ErrorReply("ERR Keys are already being counted");
    }
    reply.ok();
  }

  private static void stop(Call call, Request arguments, Reply reply) {
    Monitors monitors = call.server().monitors();
    KeyHeat heat = monitors.latestHeat();
    if (heat != null) {
      monitors.stopCounting(heat, nowMillis(call));
    }
    reply.ok();
  }

  private static void get(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 3) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    long count = arguments.count() == 3 ? numberUpTo(arguments, "count", MAX_COUNT) : USUAL_COUNT;
    if (!call.mayReadAnyKey(arguments)) {
      String user = call.client().user().name();
      call.log(new Denial(Denial.Reason.KEY, user, "*"), Denial.Context.TOPLEVEL);
      throw new ErrorReply("NOPERM Only a user who may read every key can see the busiest ones");
    }
    KeyHeat heat = call.server().monitors().latestHeat();
    if (heat == null) {
      reply.nil();
    } else {
      describe(heat, Math.min(nowMillis(call), heat.endMillis()), count, reply);
    }
  }

  private static void describe(KeyHeat heat, long reachedMillis, long count, Reply reply) {
    KeyHeat.Report report = heat.report(count);
    reply.map(6);
    reply.field("start-unix-ms", heat.startMillis());
    reply.field("elapsed-ms", reachedMillis - heat.startMillis());
    reply.field("remaining-ms", heat.endMillis() - reachedMillis);
    reply.field("uses", report.uses());
    reply.field("max-missed", report.maxMissed());
    reply.bulk("keys");
    reply.array(report.hottest().size());
    for (KeyHeat.Count each : report.hottest()) {
      reply.array(3);
      reply.integer(each.key().database());
      reply.bulk(each.key().name());
      reply.integer(each.uses());
    }
  }

  private static long numberUpTo(Request arguments, String name, int max) {
    return Counts.between(1, max, arguments, 2, "ERR " + name + " must be from 1 to " + max);
  }

  private static long nowMillis(Call call) {
    return call.server().store().clock().millis();
  }
}
