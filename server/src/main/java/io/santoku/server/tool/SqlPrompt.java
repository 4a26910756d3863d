package io.santoku.server.tool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/// Gives a [SqlShell] what is typed at a terminal. A statement of many lines is edited, and
/// remembered, as one.
final class SqlPrompt {
  private static final String HISTORY_FILE = ".santoku_sql_history";

  private SqlPrompt() {}

  static void run(ServerConnection server, Map<String, String> environment) throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).dumb(true).build()) {
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(SqlPrompt::parse)
              .variable(LineReader.HISTORY_FILE, historyFile(environment))
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "  -> ")
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.INSERT_TAB, true)
              .build();
      var shell = new SqlShell(server, terminal.writer(), terminal.writer(), true);
      terminal.writer().println("End each statement with ; and type \\? for help.");
      while (!shell.hasQuit()) {
        try {
          shell.accept(reader.readLine(shell.isInTransaction() ? "sql* " : "sql> ") + "\n");
        } catch (UserInterruptException _) {
          // Control-C forgets what has been typed.
        } catch (EndOfFileException _) {
          break;
        }
      }
      shell.finish();
      terminal.flush();
    }
  }

  private static ParsedLine parse(String text, int cursor, Parser.ParseContext context) {
    if (context == Parser.ParseContext.ACCEPT_LINE && !SqlShell.isComplete(text)) {
      throw new EOFError(-1, cursor, "the statement has no end");
    }
    return new DefaultParser().parse(text, cursor, Parser.ParseContext.COMPLETE);
  }

  /// Statements hold data, so only its owner may read it. Null if there can be none.
  private static @Nullable Path historyFile(Map<String, String> environment) {
    Path file =
        Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), HISTORY_FILE);
    try {
      return Files.exists(file)
          ? file
          : Files.createFile(
              file,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (IOException | UnsupportedOperationException _) {
      return null;
    }
  }
}
