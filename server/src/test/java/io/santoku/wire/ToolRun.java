package io.santoku.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.server.CommandLine;
import io.santoku.server.tool.Tool;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;

/// The outcome of one subcommand, run in this JVM. Its words are as for [Command#of].
public record ToolRun(int status, String output, String errors) {
  public static ToolRun of(Object... words) {
    return in(Map.of(), words);
  }

  public static ToolRun in(Map<String, String> environment, Object... words) {
    return reading("", environment, words);
  }

  public static ToolRun reading(String input, Map<String, String> environment, Object... words) {
    String[] arguments = Command.of(words).words().toArray(String[]::new);
    var request = (CommandLine.RunTool) CommandLine.parse(arguments, InputStream.nullInputStream());
    var output = new ByteArrayOutputStream();
    var errors = new ByteArrayOutputStream();
    var console =
        new Tool.Console(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(output, true, UTF_8),
            new PrintStream(errors, true, UTF_8),
            environment);
    int status = request.tool().run(request.words(), console);
    return new ToolRun(status, output.toString(UTF_8), errors.toString(UTF_8));
  }

  /// The status, a space, the errors and the output.
  public String shown() {
    return status + " " + errors + output;
  }
}
