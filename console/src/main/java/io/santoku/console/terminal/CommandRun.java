package io.santoku.console.terminal;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Call;
import io.santoku.console.api.Commands;
import io.santoku.console.terminal.CommandRoutes.CommandReplies;
import io.santoku.console.terminal.CommandRoutes.CommandReply;
import io.santoku.redis.client.Answer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs the commands of one request in turn, and follows the database that they select.
final class CommandRun {
  private static final int MAX_OUTPUT_CHARS = 256 << 10;

  /// What each reply gets even after that, so that none hides its outcome.
  private static final int MIN_REPLY_CHARS = 200;

  private final Call call;
  private final Commands data;
  private @Nullable Commands node;
  private int database;

  /// Null outside a transaction.
  private @Nullable List<TypedCommand> queued;

  CommandRun(Call call, int database) {
    this.call = call;
    this.data = call.data(database);
    this.database = database;
  }

  /// It stops if the connection is lost, or if `MULTI` or `WATCH` is refused, without which what
  /// follows would run unprotected.
  CommandReplies runAll(List<TypedCommand> commands) {
    var replies = new ArrayList<CommandReply>();
    int charsLeft = MAX_OUTPUT_CHARS;
    for (TypedCommand command : commands) {
      Answer answer;
      try {
        answer = connectionFor(command).attempt(command.words().toArray());
      } catch (ApiError lost) {
        replies.add(new CommandReply("(error) " + lost.getMessage(), true, false));
        break;
      }
      CommandReply reply = ReplyLayout.of(command, answer, Math.max(charsLeft, MIN_REPLY_CHARS));
      replies.add(reply);
      charsLeft -= reply.text().length();
      if (reply.isError() && queued == null && command.name().matches("multi|watch")) {
        break;
      }
      follow(command, answer);
    }
    return new CommandReplies(replies, database, List.of());
  }

  /// A cluster's router poses as a single server, and so refuses `CLUSTER`.
  private Commands connectionFor(TypedCommand command) {
    if (queued != null || !command.name().equals("cluster")) {
      return data;
    } else if (node == null) {
      node = call.node();
    }
    return node;
  }

  private void follow(TypedCommand command, Answer answer) {
    List<TypedCommand> waiting = queued;
    if (waiting == null) {
      noteSelection(command, answer);
      queued = command.name().equals("multi") ? new ArrayList<>() : null;
    } else if (answer.equals(new Answer.Status("QUEUED"))) {
      waiting.add(command);
    } else if (command.name().matches("exec|discard")) {
      if (answer instanceof Answer.Sequence(List<Answer> answers)) {
        for (int i = 0; i < answers.size(); i++) {
          noteSelection(waiting.get(i), answers.get(i));
        }
      }
      queued = null;
    }
  }

  private void noteSelection(TypedCommand command, Answer answer) {
    if (command.name().equals("select") && answer instanceof Answer.Status) {
      database = Integer.parseInt(command.text(1));
    }
  }
}
