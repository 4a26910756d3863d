package io.santoku.console.clients;

import io.santoku.console.api.Bytes;
import io.santoku.console.api.Call;
import io.santoku.console.api.Commands;
import io.santoku.console.api.Nothing;
import io.santoku.console.api.Route;
import io.santoku.redis.client.Answer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// This node's slow log.
public final class SlowLogRoutes {
  record SlowCommand(
      long id,
      long atMillis,
      long micros,
      List<Bytes> arguments,
      String clientAddress,
      String clientName) {}

  record SlowCommands(@Nullable Long thresholdMicros, List<SlowCommand> entries) {}

  record SlowThreshold(long micros) {}

  private static final String THRESHOLD = "slowlog-log-slower-than";
  private static final int MAX_LISTED = 200;

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.get(
              "/api/slow-log",
              "This node's latest 200 slow Redis commands, newest first. It takes `SLOWLOG GET`,"
                  + " and gives the threshold only to those who may use `CONFIG GET`.",
              SlowCommands.class,
              SlowLogRoutes::read),
          Route.post(
              "/api/slow-log/threshold",
              "Sets `slowlog-log-slower-than` on this node, until it restarts: 0 logs every"
                  + " command, and -1 none. It takes `CONFIG SET`.",
              SlowThreshold.class,
              Nothing.class,
              SlowLogRoutes::setThreshold),
          Route.post(
              "/api/slow-log/reset",
              "Empties this node's slow log. It takes `SLOWLOG RESET`.",
              Nothing.class,
              Nothing.class,
              SlowLogRoutes::reset));

  private SlowLogRoutes() {}

  private static SlowCommands read(Call call) {
    Commands node = call.node();
    List<Answer> entries = node.run("SLOWLOG", "GET", MAX_LISTED).items();
    Answer setting = node.attempt("CONFIG", "GET", THRESHOLD);
    return new SlowCommands(
        setting instanceof Answer.Refusal ? null : setting.field(THRESHOLD).number(),
        entries.stream().map(SlowLogRoutes::describe).toList());
  }

  private static SlowCommand describe(Answer entry) {
    return new SlowCommand(
        entry.item(0).number(),
        entry.item(1).number() * 1000,
        entry.item(2).number(),
        entry.item(3).items().stream().map(Bytes::of).toList(),
        entry.item(4).text(),
        entry.item(5).text());
  }

  private static Nothing setThreshold(Call call, SlowThreshold threshold) {
    call.node().run("CONFIG", "SET", THRESHOLD, threshold.micros());
    return new Nothing();
  }

  private static Nothing reset(Call call, Nothing nothing) {
    call.node().run("SLOWLOG", "RESET");
    return nothing;
  }
}
