package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.PIDFILE;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/// The `santoku` executable.
public final class Main {
  private final System.Logger log = System.getLogger(Main.class.getName());
  private final Server server;
  private final @Nullable Path pidFile;

  private Main(Settings settings, boolean anyPort) throws IOException {
    this.server = Server.start(settings, InstantSource.system(), anyPort);
    this.pidFile = settings.locate(PIDFILE).orElse(null);
  }

  public static void main(String[] arguments) throws InterruptedException {
    try {
      switch (CommandLine.parse(arguments, System.in)) {
        case CommandLine.Print print -> System.out.print(print.text());
        case CommandLine.Serve serve -> start(serve.settings(), false).serveUntilStopped();
      }
    } catch (SettingException | IOException e) {
      System.err.println("santoku: " + e.getMessage());
      System.exit(1);
    }
  }

  static Main start(Settings settings, boolean anyPort) throws IOException {
    Logging.install(settings);
    return new Main(settings, anyPort);
  }

  Server server() {
    return server;
  }

  private void serveUntilStopped() throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "santoku-shutdown"));
    writePidFile();
    announce();
    server.awaitStop();
  }

  void announce() {
    int loops = server.network().loopCount();
    log.log(
        INFO,
        ("Santoku " + Version.NUMBER + ", process " + ProcessHandle.current().pid())
            + (", " + loops + (loops == 1 ? " event loop on " : " event loops on "))
            + server.network().transport().label());
    log.log(INFO, "Data is kept in memory only");
    log.log(INFO, "Ready to accept connections: Redis on " + String.join(", ", server.addresses()));
  }

  private void writePidFile() {
    try {
      if (pidFile != null) {
        Files.writeString(pidFile, ProcessHandle.current().pid() + "\n");
      }
    } catch (IOException e) {
      log.log(WARNING, "Cannot write the pidfile " + pidFile);
    }
  }

  /// Runs as the JVM exits, after a signal or `SHUTDOWN`.
  private void stop() {
    server.close();
    try {
      if (pidFile != null) {
        Files.deleteIfExists(pidFile);
      }
    } catch (IOException e) {
      log.log(WARNING, "Cannot remove the pidfile " + pidFile);
    }
    log.log(INFO, "Stopped");
    // The JVM would report a signal as a failure.
    Runtime.getRuntime().halt(0);
  }
}
