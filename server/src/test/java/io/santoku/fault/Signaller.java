package io.santoku.fault;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;

/// A shell that sends one process the signals that Java cannot. It also kills that process if this
/// JVM ends first, however it does, so that not even a stopped one is left behind.
final class Signaller implements AutoCloseable {
  private static final String SCRIPT =
      """
      trap '' HUP INT PIPE TERM
      while read -r signal; do kill -s "$signal" "$0"; echo; done
      kill -s KILL "$0"
      """;

  private final Process shell;

  Signaller(long pid) throws IOException {
    shell =
        new ProcessBuilder("sh", "-c", SCRIPT, Long.toString(pid))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
  }

  /// Returns once it has been sent.
  void send(String signal) {
    try {
      shell.getOutputStream().write((signal + "\n").getBytes(US_ASCII));
      shell.getOutputStream().flush();
      if (shell.getInputStream().read() < 0) {
        throw new IOException("The shell has ended");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Sends nothing. It goes by the handle, as [Process#destroyForcibly] would close the input too.
  @Override
  public void close() {
    shell.toHandle().destroyForcibly();
    shell.onExit().join();
  }
}
