package io.santoku.server.log;

import static io.santoku.server.config.LogSettings.LOG_FORMAT;
import static io.santoku.server.config.SettingCatalog.LOGFILE;
import static io.santoku.server.config.SettingCatalog.LOGLEVEL;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.logging.ErrorManager;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Sends the whole JVM's log where the settings say. It is for the executable only: an embedded
/// server logs through [System.Logger] to whatever its host has set up.
public final class Logging {
  private Logging() {}

  /// Call this before anything asks for a logger, or else name [Manager] in the system property
  /// `java.util.logging.manager`, as the launcher does. Otherwise shutdown hooks log nothing.
  ///
  /// @throws SettingException if `logfile` cannot be written
  public static void install(Settings settings) {
    System.setProperty("java.util.logging.manager", Manager.class.getName());
    Output output = new Output(settings.locate(LOGFILE).orElse(null));
    try {
      output.write(new byte[0]);
    } catch (IOException e) {
      throw new SettingException("logfile", "cannot write to " + e.getMessage());
    }
    Logger root = Logger.getLogger("");
    for (Handler handler : root.getHandlers()) {
      root.removeHandler(handler);
    }
    settings.follow(LOG_FORMAT, output::followFormat);
    root.addHandler(output);
    settings.follow(LOGLEVEL, output::followLevel);
  }

  /// Keeps the log open to the end. The standard manager closes it in a shutdown hook of its own,
  /// which races with the server's.
  public static final class Manager extends LogManager {
    @Override
    public void reset() {}

    @Override
    public void readConfiguration() {}
  }

  private static final class Output extends Handler {
    /// Held here because a logger that nothing refers to is collected, and its level with it.
    private final Logger santoku = Logger.getLogger("io.santoku");

    private final @Nullable Path file;

    Output(@Nullable Path file) {
      this.file = file;
    }

    void followFormat(String format) {
      setFormatter(
          switch (format) {
            case "legacy", "text" -> new LogLineFormatter();
            case "logfmt" -> LogFieldFormatter.logfmt();
            case "json" -> LogFieldFormatter.json();
            default -> throw new AssertionError("unknown log-format " + format);
          });
    }

    void followLevel(String loglevel) {
      Level level =
          switch (loglevel) {
            case "debug" -> Level.ALL;
            case "verbose" -> Level.FINE;
            case "notice" -> Level.INFO;
            case "warning" -> Level.WARNING;
            case "nothing" -> Level.OFF;
            default -> throw new AssertionError("unknown loglevel " + loglevel);
          };
      santoku.setLevel(level);
      // Libraries, Netty above all, are heard only when something is wrong.
      Logger.getLogger("").setLevel(level.equals(Level.OFF) ? Level.OFF : Level.WARNING);
    }

    @Override
    public void publish(LogRecord record) {
      try {
        write(getFormatter().format(record).getBytes(UTF_8));
      } catch (IOException e) {
        reportError("cannot write to the log", e, ErrorManager.WRITE_FAILURE);
      }
    }

    /// Opens the file anew each time, so that it can be rotated without telling the server.
    synchronized void write(byte[] bytes) throws IOException {
      if (file == null) {
        System.out.writeBytes(bytes);
        System.out.flush();
        return;
      }
      try (OutputStream stream = new FileOutputStream(file.toFile(), true)) {
        stream.write(bytes);
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
