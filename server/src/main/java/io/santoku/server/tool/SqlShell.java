package io.santoku.server.tool;

import io.santoku.redis.client.Answer;
import io.santoku.redis.client.Answer.Refusal;
import io.santoku.redis.client.SqlStatement;
import io.santoku.redis.client.StatementSplitter;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Runs lines of SQL on a server, and prints what they give. Its methods return false after an
/// error, which they have printed.
///
/// No transaction of the server's spans requests, so one is sent as `MULTI` and `EXEC`.
final class SqlShell {
  static final String HELP =
      """
      A statement ends with ; and may take many lines. Those after START TRANSACTION
      are queued: they run at COMMIT or ROLLBACK, all or none, and give their results
      only then.

        \\d         List the tables
        \\d TABLE   Show a table's columns and indexes
        \\?         Show this help
        \\q         Quit
      """;

  private final ServerConnection server;
  private final PrintWriter out;
  private final PrintWriter errors;
  private final boolean isInteractive;
  private final StatementSplitter splitter = new StatementSplitter();

  /// Of the open transaction, from its start.
  private final List<SqlStatement> queued = new ArrayList<>();

  private boolean hasQuit;

  SqlShell(ServerConnection server, PrintWriter out, PrintWriter errors, boolean isInteractive) {
    this.server = server;
    this.out = out;
    this.errors = errors;
    this.isInteractive = isInteractive;
  }

  /// Whether these lines leave no statement unfinished.
  static boolean isComplete(String lines) {
    var trial = new StatementSplitter();
    trial.add(lines);
    return trial.isEmpty() || isShellCommand(lines);
  }

  boolean hasQuit() {
    return hasQuit;
  }

  boolean isInTransaction() {
    return !queued.isEmpty();
  }

  boolean accept(String lines) throws IOException {
    try {
      return (splitter.isEmpty() && isShellCommand(lines))
          ? runShellCommand(lines.strip().replaceFirst(";$", "").split("\\s+", 2))
          : runAll(splitter.add(lines));
    } finally {
      out.flush();
    }
  }

  /// At the end of the input, where a statement needs no `;`.
  boolean finish() throws IOException {
    boolean succeeded =
        runAll(splitter.finish())
            && (queued.isEmpty() || fail("the transaction had no COMMIT, so none of it has run"));
    out.flush();
    return succeeded;
  }

  private static boolean isShellCommand(String line) {
    return line.stripLeading().startsWith("\\");
  }

  private boolean runShellCommand(String[] words) throws IOException {
    switch (words[0]) {
      case "\\q" -> hasQuit = true;
      case "\\?" -> out.print(HELP);
      case "\\d" -> {
        var tables = new TableDescriptions(server, out);
        try {
          if (words.length == 1) {
            tables.list();
          } else {
            tables.describe(words[1]);
          }
        } catch (TableDescriptions.RefusedException refusal) {
          return fail(String.valueOf(refusal.getMessage()));
        }
      }
      default -> {
        return fail("unknown command " + words[0] + "; \\? lists them");
      }
    }
    return true;
  }

  private boolean runAll(List<SqlStatement> statements) throws IOException {
    for (SqlStatement statement : statements) {
      if (!run(statement)) {
        return false;
      }
    }
    return true;
  }

  private boolean run(SqlStatement statement) throws IOException {
    long startNanos = System.nanoTime();
    boolean succeeded;
    if (queued.isEmpty() && !statement.startsTransaction()) {
      succeeded = print(statement, server.exchange("SQL", statement.text()));
    } else {
      queued.add(statement);
      if (!statement.endsTransaction()) {
        if (isInteractive) {
          out.println("Queued until COMMIT");
        }
        return true;
      }
      succeeded = runTransaction();
    }
    if (isInteractive) {
      out.printf(Locale.ROOT, "Time: %.1f ms%n", (System.nanoTime() - startNanos) / 1e6);
    }
    return succeeded;
  }

  private boolean runTransaction() throws IOException {
    List<SqlStatement> statements = List.copyOf(queued);
    queued.clear();
    Answer outcome = send(statements, server);
    try (ServerConnection owner = server.follow(outcome)) {
      if (owner != null) {
        owner.ask("HELLO", "3");
        outcome = send(statements, owner);
      }
    }
    if (!(outcome instanceof Answer.Sequence(List<Answer> replies))) {
      return print(statements.getLast(), outcome);
    }
    for (int i = 0; i < replies.size(); i++) {
      if (replies.get(i) instanceof Refusal refusal) {
        return fail(
            refusal.text() + " (statement " + (i + 1) + " of the transaction, which is undone)");
      }
    }
    for (int i = 0; i < replies.size(); i++) {
      print(statements.get(i), replies.get(i));
    }
    return true;
  }

  /// Returns the reply to `EXEC`, or an earlier refusal.
  private static Answer send(List<SqlStatement> statements, ServerConnection to)
      throws IOException {
    if (to.exchange("MULTI") instanceof Refusal refusal) {
      return refusal;
    }
    for (SqlStatement statement : statements) {
      if (to.exchange("SQL", statement.text()) instanceof Refusal refusal) {
        to.exchange("DISCARD");
        return refusal;
      }
    }
    return to.exchange("EXEC");
  }

  private boolean print(SqlStatement statement, Answer reply) {
    if (reply instanceof Refusal refusal) {
      return fail(refusal.text());
    } else if (reply instanceof Answer.Sequence(List<Answer> rows)) {
      ResultTable.print(rows.stream().map(Answer::items).toList(), out);
      out.println("(" + Amounts.count(rows.size() - 1, "row") + ")");
    } else if (statement.changesRows()) {
      out.println(Amounts.count(reply.number(), "row") + " changed");
    } else {
      out.println("OK");
    }
    return true;
  }

  private boolean fail(String reason) {
    out.flush();
    errors.println("Error: " + ResultTable.escape(reason.replaceFirst("^ERR ", "")));
    return false;
  }
}
