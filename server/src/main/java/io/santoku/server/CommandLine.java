package io.santoku.server;

import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import io.santoku.server.config.SettingsBuilder;
import io.santoku.server.tool.Tool;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads `[config-file] [--name value ...] [-]` as redis-server does. The file is applied first,
/// then standard input if `-` asks for it, then the options. A first word that names a [Tool] runs
/// that instead.
public final class CommandLine {
  private static final String ORIGIN = "command line";

  /// What the JVM puts in place of an argument's bytes when it cannot decode them.
  private static final char UNDECODABLE = 0xFFFD;

  /// What the user asked for.
  public sealed interface Request {}

  /// Write `text`, which ends in a line break, to standard output, and exit.
  public record Print(String text) implements Request {}

  /// Run a server.
  public record Serve(Settings settings) implements Request {}

  /// Run a tool, on the words after its name.
  public record RunTool(Tool tool, List<String> words) implements Request {}

  private record Option(String name, List<String> words) {
    /// Whether name and value came in one argument, as in `"--port 7000"`.
    boolean isWholeLine() {
      return name.contains(" ");
    }

    /// Whether the next argument is the value, whatever it looks like. A bare `--save` is complete.
    boolean awaitsValue() {
      return words.isEmpty() && !isWholeLine() && !name.equalsIgnoreCase("save");
    }
  }

  private final List<Option> options = new ArrayList<>();
  private @Nullable String file;
  private boolean readsStandardInput;

  private CommandLine() {}

  /// Reads the arguments, and whatever files they name.
  ///
  /// @throws SettingException if the arguments, or a file that they name, are wrong
  public static Request parse(String[] arguments, InputStream standardInput) {
    Tool tool = arguments.length == 0 ? null : Tool.named(arguments[0]);
    if (tool != null) {
      return new RunTool(tool, List.of(arguments).subList(1, arguments.length));
    }
    CommandLine commandLine = new CommandLine();
    for (int i = 0; i < arguments.length; i++) {
      String argument = arguments[i];
      if (argument.indexOf(UNDECODABLE) >= 0) {
        throw badArgument(i, "is not text in this locale; in a file, write bytes as \"\\xHH\"");
      } else if (commandLine.awaitsValue()) {
        commandLine.options.getLast().words().add(argument);
      } else if (argument.equals("--help") || argument.equals("-h")) {
        return new Print(Help.text());
      } else if (argument.equals("--version") || argument.equals("-v")) {
        return new Print("Santoku " + Version.NUMBER + "\n");
      } else {
        commandLine.accept(argument, i);
      }
    }
    return new Serve(commandLine.toSettings(standardInput));
  }

  private boolean awaitsValue() {
    return !options.isEmpty() && options.getLast().awaitsValue();
  }

  private void accept(String argument, int index) {
    if (argument.equals("-")) {
      readsStandardInput = true;
    } else if (argument.startsWith("--")) {
      options.add(new Option(argument.substring(2), new ArrayList<>()));
    } else if (!options.isEmpty() && !options.getLast().isWholeLine()) {
      options.getLast().words().add(argument);
    } else if (index == 0 && !argument.startsWith("-")) {
      file = argument;
    } else {
      throw badArgument(index, "should be an option of the form --name; see --help");
    }
  }

  private Settings toSettings(InputStream standardInput) {
    SettingsBuilder builder = Settings.builder();
    if (file != null) {
      try {
        builder.load(Path.of(file));
      } catch (InvalidPathException e) {
        throw badArgument(0, "is not a usable path: " + e.getReason());
      }
    }
    if (readsStandardInput) {
      builder.load(standardInput, "standard input");
    }
    for (Option option : options) {
      if (option.isWholeLine()) {
        builder.setLine(ORIGIN, option.name());
      } else if (option.words().isEmpty() && !option.awaitsValue()) {
        builder.set(ORIGIN, option.name(), List.of(""));
      } else {
        builder.set(ORIGIN, option.name(), option.words());
      }
    }
    return builder.build();
  }

  /// Names the argument by its place, because its text could be a password.
  private static SettingException badArgument(int index, String problem) {
    return new SettingException(ORIGIN, "argument " + (index + 1) + " " + problem);
  }
}
