package io.santoku.console.terminal;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Call;
import io.santoku.console.api.Route;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The command line.
public final class CommandRoutes {
  record CommandLines(List<String> lines, @Nullable Integer database, @Nullable Boolean askFirst) {}

  /// @param database the one that is selected afterwards
  /// @param unconfirmed the destructive lines, if they have kept all from running
  record CommandReplies(List<CommandReply> replies, int database, List<String> unconfirmed) {}

  /// @param isCut whether the text leaves out the end of the reply
  record CommandReply(String text, boolean isError, boolean isCut) {}

  record CommandHints(List<CommandHint> commands) {}

  private static final int MAX_LINES = 1000;

  public static final List<Route<?, ?>> ALL =
      List.of(
          Route.post(
              "/api/commands",
              "Runs up to 1,000 lines of Redis commands on one connection, and lays out 256 KB of"
                  + " their replies as `redis-cli -3` does. It refuses what needs a lasting"
                  + " connection, or may block for over 30 seconds. With `askFirst` nothing runs"
                  + " if any line is destructive, and `unconfirmed` has those.",
              CommandLines.class,
              CommandReplies.class,
              CommandRoutes::run),
          Route.get(
              "/api/commands/hints",
              "The syntax and summary of every command. It takes `COMMAND DOCS`.",
              CommandHints.class,
              call -> new CommandHints(CommandHint.allIn(call.data().run("COMMAND", "DOCS")))));

  private CommandRoutes() {}

  private static CommandReplies run(Call call, CommandLines request) {
    if (request.lines().isEmpty() || request.lines().size() > MAX_LINES) {
      throw ApiError.badRequest("There must be from 1 to " + MAX_LINES + " lines");
    }
    int database = Objects.requireNonNullElse(request.database(), 0);
    request.lines().forEach(call::prepareToParse);
    List<TypedCommand> commands = request.lines().stream().map(TypedCommand::parse).toList();
    CommandRules.requireRunnable(commands);
    List<String> destructive =
        commands.stream().filter(CommandRules::isDestructive).map(TypedCommand::line).toList();
    if (Boolean.TRUE.equals(request.askFirst()) && !destructive.isEmpty()) {
      return new CommandReplies(List.of(), database, destructive);
    }
    return new CommandRun(call, database).runAll(commands);
  }
}
