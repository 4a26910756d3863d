package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.APPENDFSYNC;
import static io.santoku.server.config.SettingCatalog.APPENDONLY;
import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.SettingCatalog.MAXMEMORY;
import static io.santoku.server.config.SettingCatalog.PIDFILE;
import static io.santoku.server.config.SettingCatalog.SAVE;
import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.SetDirectory;
import io.santoku.server.config.RaftSettings;
import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import io.santoku.server.log.Logging;
import io.santoku.server.tool.Tool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The `santoku` executable.
public final class Main {
  private final System.Logger log = System.getLogger(Main.class.getName());
  private final Settings settings;
  private final @Nullable Path pidFile;

  /// Null until the data is loaded, during which the process can simply end.
  private volatile @Nullable Server server;

  Main(Settings settings) {
    this.settings = settings;
    this.pidFile = settings.locate(PIDFILE).orElse(null);
  }

  public static void main(String[] arguments) throws InterruptedException {
    try {
      switch (CommandLine.parse(arguments, System.in)) {
        case CommandLine.Print print -> System.out.print(print.text());
        case CommandLine.RunTool run -> {
          Logging.install(Settings.builder().build());
          var console = new Tool.Console(System.in, System.out, System.err, System.getenv());
          System.exit(run.tool().run(run.words(), console));
        }
        case CommandLine.Serve serve -> {
          Logging.install(serve.settings());
          new Main(serve.settings()).serveUntilStopped();
        }
      }
    } catch (SettingException | IOException e) {
      System.err.println("santoku: " + Failures.describe(e));
      System.exit(1);
    }
  }

  void announce(Server started) {
    int loops = started.network().loopCount();
    log.log(
        INFO,
        ("Santoku " + Version.NUMBER + ", process " + ProcessHandle.current().pid())
            + (", " + loops + (loops == 1 ? " event loop on " : " event loops on "))
            + started.network().transport().label());
    log.log(INFO, describeStorage());
    log.log(INFO, "Ready to accept connections: " + started.addresses());
    MemoryLimit.ofThisProcess()
        .flatMap(limit -> limit.warningAbout(settings.get(MAXMEMORY)))
        .ifPresent(warning -> log.log(WARNING, warning));
  }

  private void serveUntilStopped() throws IOException, InterruptedException {
    var hook = new Thread(this::stop, "santoku-shutdown");
    Runtime.getRuntime().addShutdownHook(hook);
    Server started;
    try {
      started =
          Server.start(
              settings, InstantSource.system(), new LocalDisk(settings.get(DIR)), Set.of());
    } catch (IOException | RuntimeException | Error failure) {
      Runtime.getRuntime().removeShutdownHook(hook);
      throw failure;
    }
    server = started;
    writePidFile();
    announce(started);
    HeapTrimmer.start();
    started.awaitStop();
  }

  private String describeStorage() {
    if (settings.get(RaftSettings.RAFT_PORT) != 0) {
      return "Writes are logged by a replica set, in "
          + settings.get(DIR).resolve(SetDirectory.NAME);
    } else if (settings.get(APPENDONLY)) {
      return "Writes are logged in "
          + settings.get(DIR)
          + ", with appendfsync "
          + settings.get(APPENDFSYNC);
    }
    return settings.get(SAVE).isEmpty()
        ? "Data is kept in memory only"
        : "The log is off; snapshots go to " + settings.get(DIR);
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

  private void removePidFile() {
    try {
      if (pidFile != null) {
        Files.deleteIfExists(pidFile);
      }
    } catch (IOException e) {
      log.log(WARNING, "Cannot remove the pidfile " + pidFile);
    }
  }

  /// Runs as the JVM exits, after a signal or `SHUTDOWN`.
  private void stop() {
    int status = 0;
    Server running = server;
    if (running != null) {
      try {
        running.close();
        status = running.hasFailed() ? 1 : 0;
      } catch (UncheckedIOException e) {
        log.log(ERROR, Failures.describe(e));
        status = 1;
      }
      removePidFile();
    }
    log.log(INFO, "Stopped");
    // The JVM would report a signal as a failure.
    Runtime.getRuntime().halt(status);
  }
}
