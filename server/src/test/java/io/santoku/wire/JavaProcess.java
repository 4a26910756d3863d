package io.santoku.wire;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A class of the test classpath, run in a JVM of its own with the launcher's options, and so
/// without checked memory.
public final class JavaProcess implements AutoCloseable {
  private static final Path JVM_OPTIONS = Path.of("../scripts/jvm.options").toAbsolutePath();
  private static final List<String> CLIENT_LIBRARIES =
      List.of("jedis-", "lettuce-", "redisson-", "spring-", "commons-logging-");

  private final Path output;
  private final Process process;

  /// It runs in `directory`, and its output and errors go to one file there.
  public JavaProcess(Path directory, Class<?> main, String... arguments) throws IOException {
    this(directory, List.of(), main, arguments);
  }

  /// The options are for the JVM, and follow the launcher's.
  public JavaProcess(Path directory, List<String> options, Class<?> main, String... arguments)
      throws IOException {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("@" + JVM_OPTIONS, "-cp", classpath()));
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(arguments));
    output = directory.resolve("output.txt");
    process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /// The lines so far.
  public List<String> output() {
    return Unchecked.get(() -> Files.readAllLines(output));
  }

  /// For a server: waits until it listens.
  public void awaitReady() {
    eventually(() -> assertThat(output()).anyMatch(line -> line.contains("Ready to accept")));
  }

  /// Sends SIGTERM.
  public void terminate() {
    process.destroy();
  }

  public int awaitExitStatus() throws InterruptedException {
    assertThat(process.waitFor(Duration.ofMinutes(2))).as("the process ended").isTrue();
    return process.exitValue();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  /// Without the client libraries and their logging, which the server does not ship.
  private static String classpath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> CLIENT_LIBRARIES.stream().noneMatch(new File(entry).getName()::startsWith))
        .collect(Collectors.joining(File.pathSeparator));
  }
}
