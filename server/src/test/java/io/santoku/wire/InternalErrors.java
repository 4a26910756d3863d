package io.santoku.wire;

import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/// Hears of the bugs that a server in this JVM survives: it logs them as errors, with their cause.
public final class InternalErrors extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("io.santoku");
  private final AtomicReference<LogRecord> first = new AtomicReference<>();

  public InternalErrors() {
    logger.addHandler(this);
  }

  /// Throws the first since the last call, if there was one.
  public void requireNone() {
    LogRecord bug = first.getAndSet(null);
    if (bug != null) {
      var error = new AssertionError(bug.getMessage() + ": " + bug.getThrown(), bug.getThrown());
      // The fuzzer tells one finding from another by where it was thrown.
      error.setStackTrace(bug.getThrown().getStackTrace());
      throw error;
    }
  }

  @Override
  public void publish(LogRecord record) {
    if (record.getLevel().equals(Level.SEVERE) && record.getThrown() != null) {
      first.compareAndSet(null, record);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
  }
}
