package io.santoku.server.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Map;

/// `santoku sql`: connects, and gives a [SqlShell] its lines from a terminal, a pipe or an option.
final class SqlTool extends Tool {
  static final String NAME = "sql";

  private static final String HELP =
      """
      Usage: santoku sql [--host HOST] [--port N | --unixsocket PATH] [--user NAME]
                         [-e STATEMENTS]

      Runs SQL on a server's Redis port, by default 6379 on this machine. Put any
      password in SANTOKU_PASSWORD. With -e or piped input, it stops at the first
      error. At a terminal it keeps its history in ~/.santoku_sql_history.

      %s
      Exit status: 0 if every statement succeeded, 1 if not, 2 for wrong arguments.
      """
          .formatted(SqlShell.HELP);

  SqlTool() {
    super(NAME, HELP);
  }

  @Override
  int perform(List<String> words, Console console) throws IOException, UsageException {
    Map<String, String> options =
        Arguments.parse(
                words, List.of(), List.of("--host", "--port", "--unixsocket", "--user", "-e"))
            .options();
    try (var server = ServerConnection.open(Arguments.toAddress(options))) {
      server.logIn(options.get("--user"), console.environment());
      server.ask("HELLO", "3"); // RESP3 keeps the types of values.
      String given = options.get("-e");
      if (given == null && isTerminal(console)) {
        SqlPrompt.run(server, console.environment());
        return SUCCESS;
      }
      Reader source =
          given == null
              ? new InputStreamReader(console.in(), UTF_8.newDecoder())
              : new StringReader(given);
      var shell =
          new SqlShell(
              server,
              new PrintWriter(console.out(), false, UTF_8),
              new PrintWriter(console.errors(), true, UTF_8),
              false);
      return runAll(new BufferedReader(source), shell) ? SUCCESS : FAILURE;
    } catch (CharacterCodingException e) {
      throw new IOException("The input is not UTF-8", e);
    }
  }

  /// Lines keep their own endings, which may be inside a string.
  private static boolean runAll(Reader source, SqlShell shell) throws IOException {
    var line = new StringBuilder();
    for (int next; !shell.hasQuit() && (next = source.read()) >= 0; ) {
      line.append((char) next);
      if (next == '\n') {
        if (!shell.accept(line.toString())) {
          return false;
        }
        line.setLength(0);
      }
    }
    return shell.accept(line.toString()) && shell.finish();
  }

  @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again without a terminal.
  private static boolean isTerminal(Console console) {
    var terminal = System.console();
    return console.in().equals(System.in) && terminal != null && terminal.isTerminal();
  }
}
