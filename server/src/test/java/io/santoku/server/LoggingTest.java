package io.santoku.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.redis.command.Configuration.RefusedException;
import io.santoku.server.config.Settings;
import io.santoku.server.log.Logging;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Logging belongs to a whole JVM, so each test starts one.
class LoggingTest {
  @TempDir Path directory;

  @Test
  void theLogFollowsItsLevelAndLastsThroughShutdown() throws IOException {
    assertThat(withoutTimes(run("--hz", "20", "--daemonize", "yes")))
        .containsExactly(
            "notice  Settings with no effect here: hz",
            "WARNING command line: daemonize: not supported yet: the server stays in the foreground",
            "WARNING a library's warning",
            "verbose detail, once asked for",
            "notice  stopping");
  }

  @Test
  void theFormatChangesWhileItRuns() throws IOException {
    List<String> lines = run("--log-format", "json").lines().toList();

    assertThat(lines.getFirst())
        .endsWith("Z\",\"level\":\"warning\",\"message\":\"a library's warning\"}");
    assertThat(lines.getLast()).endsWith("Z notice  stopping");
  }

  @Test
  void aLogFileIsAppendedTo() throws IOException {
    Path file = Files.writeString(directory.resolve("a.log"), "earlier\n");

    String output = run("--dir", directory.toString(), "--logfile", "a.log");

    assertThat(output).isEmpty();
    assertThat(Files.readString(file)).startsWith("earlier\n").endsWith("stopping\n");
  }

  @Test
  void aLogFileThatCannotBeWrittenStopsTheStart() throws IOException {
    Path file = directory.resolve("absent/a.log");

    assertThat(run("--logfile", file.toString())).contains("logfile: cannot write to " + file);
  }

  private static List<String> withoutTimes(String log) {
    return log.lines().map(line -> line.substring(line.indexOf(' ') + 1)).toList();
  }

  private static String run(String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command = new ArrayList<>();
    command.addAll(List.of(java, "-cp", System.getProperty("java.class.path")));
    command.add(Program.class.getName());
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // The JVM announces these on standard error.
    builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws RefusedException {
      Settings settings = ((CommandLine.Serve) CommandLine.parse(arguments, System.in)).settings();
      Logging.install(settings);
      System.gc();
      System.Logger ours = System.getLogger("io.santoku.example");
      System.Logger library = System.getLogger("io.netty.example");

      settings.startupNotes().logTo(ours);
      ours.log(Level.DEBUG, "detail");
      library.log(Level.WARNING, "a library's warning");
      settings.asConfiguration().set(List.of(Map.entry("loglevel", "verbose")));
      ours.log(Level.DEBUG, "detail, once asked for");
      ours.log(Level.TRACE, "finer detail");
      library.log(Level.INFO, "a library's chatter");

      settings.asConfiguration().set(List.of(Map.entry("log-format", "text")));

      Runnable stop =
          () -> {
            // Lets the logging system's own hook finish first.
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            ours.log(Level.INFO, "stopping");
          };
      Runtime.getRuntime().addShutdownHook(new Thread(stop));
    }
  }
}
