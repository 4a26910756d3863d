package io.santoku.console.terminal;

import io.santoku.console.terminal.CommandRoutes.CommandReply;
import io.santoku.redis.client.Answer;
import io.santoku.redis.text.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/// Lays out a reply as `redis-cli -3` does. The reader of replies has bounded its depth.
final class ReplyLayout {
  /// Their replies are lines for people, and are not put in quotes.
  private static final Set<String> REPORTS =
      Set.of(
          "info",
          "lolwut",
          "client info",
          "client list",
          "cluster info",
          "cluster nodes",
          "latency doctor",
          "latency graph",
          "memory doctor",
          "memory malloc-stats");

  private final StringBuilder text = new StringBuilder();
  private final int maxChars;

  private ReplyLayout(int maxChars) {
    this.maxChars = maxChars;
  }

  static CommandReply of(TypedCommand command, Answer answer, int maxChars) {
    var layout = new ReplyLayout(maxChars);
    if (answer instanceof Answer.Bulk && command.isAmong(REPORTS)) {
      layout.text.append(answer.text().replace("\r\n", "\n").stripTrailing());
    } else {
      layout.add(answer, 0);
    }
    String shown = layout.text.substring(0, Math.min(layout.text.length(), maxChars));
    return new CommandReply(shown, answer instanceof Answer.Refusal, layout.isFull());
  }

  private void add(Answer answer, int indent) {
    switch (answer) {
      case Answer.Nil _ -> text.append("(nil)");
      case Answer.Status(String line) -> text.append(line);
      case Answer.Refusal(String line) -> text.append("(error) ").append(line);
      case Answer.Whole(String digits) -> text.append("(integer) ").append(digits);
      case Answer.Real(String digits) -> text.append("(double) ").append(digits);
      case Answer.Truth(boolean value) -> text.append('(').append(value).append(')');
      case Answer.Bulk(byte[] content) ->
          text.append(Words.quote(Arrays.copyOf(content, Math.min(content.length, maxChars))));
      case Answer.Sequence(List<Answer> items) -> addItems(items, false, indent);
      case Answer.Pairs(List<Answer> items) -> addItems(items, true, indent);
    }
  }

  private void addItems(List<Answer> items, boolean arePairs, int indent) {
    if (items.isEmpty()) {
      text.append(arePairs ? "(empty hash)" : "(empty array)");
    }
    int count = arePairs ? items.size() / 2 : items.size();
    int digits = Integer.toString(count).length();
    int inner = indent + digits + ") ".length();
    for (int i = 0; i < count && !isFull(); i++) {
      String number = Integer.toString(i + 1);
      if (i > 0) {
        text.append('\n').repeat(' ', indent);
      }
      text.repeat(' ', digits - number.length()).append(number).append(arePairs ? "# " : ") ");
      if (arePairs) {
        add(items.get(2 * i), inner);
        addValueOfPair(items.get(2 * i + 1), inner);
      } else {
        add(items.get(i), inner);
      }
    }
  }

  private void addValueOfPair(Answer value, int indent) {
    text.append(" => ");
    if (takesManyLines(value)) {
      text.append('\n').repeat(' ', indent);
    }
    add(value, indent);
  }

  private static boolean takesManyLines(Answer answer) {
    return switch (answer) {
      case Answer.Sequence(List<Answer> items) ->
          items.size() > 1 || items.stream().anyMatch(ReplyLayout::takesManyLines);
      case Answer.Pairs(List<Answer> items) ->
          items.size() > 2 || items.stream().anyMatch(ReplyLayout::takesManyLines);
      default -> false;
    };
  }

  private boolean isFull() {
    return text.length() > maxChars;
  }
}
