package io.santoku.server.tool;

import io.santoku.engine.durability.Failures;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A subcommand, as in `santoku check DIR`.
public abstract sealed class Tool
    permits CheckTool,
        BackupTool,
        RestoreTool,
        ImportTool,
        ExportTool,
        CopyTarantoolTool,
        SqlTool,
        ClusterTool {
  static final int SUCCESS = 0;
  static final int FAILURE = 1;
  static final int MISUSE = 2;

  /// What a tool has of its process.
  public record Console(
      InputStream in, PrintStream out, PrintStream errors, Map<String, String> environment) {
    public Console(PrintStream out, PrintStream errors, Map<String, String> environment) {
      this(InputStream.nullInputStream(), out, errors, environment);
    }
  }

  private final String name;
  private final String help;

  Tool(String name, String help) {
    this.name = name;
    this.help = help;
  }

  /// The tool with this name, or null.
  public static @Nullable Tool named(String name) {
    return switch (name) {
      case CheckTool.NAME -> new CheckTool();
      case BackupTool.NAME -> new BackupTool();
      case RestoreTool.NAME -> new RestoreTool();
      case ImportTool.NAME -> new ImportTool();
      case ExportTool.NAME -> new ExportTool();
      case CopyTarantoolTool.NAME -> new CopyTarantoolTool();
      case SqlTool.NAME -> new SqlTool();
      case ClusterTool.NAME -> new ClusterTool();
      default -> null;
    };
  }

  /// Takes the words after its name, and returns the exit status.
  public final int run(List<String> words, Console console) {
    if (words.contains("--help") || words.contains("-h")) {
      console.out().print(help);
      return SUCCESS;
    }
    try {
      return perform(words, console);
    } catch (UsageException misuse) {
      console
          .errors()
          .printf("santoku %s: %s; see santoku %1$s --help%n", name, misuse.getMessage());
      return MISUSE;
    } catch (IOException | MemoryExhaustedException failure) {
      console.errors().printf("santoku %s: %s%n", name, Failures.describe(failure));
      return FAILURE;
    }
  }

  abstract int perform(List<String> words, Console console) throws IOException, UsageException;
}
