package io.santoku.server.log;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.NOP_FallbackServiceProvider;

/// What the executable does with SLF4J's log: JRaft's warnings and errors go to ours, and the rest
/// is dropped. The launcher names it, so an embedded server leaves SLF4J to its host.
public final class LibraryLog extends NOP_FallbackServiceProvider {
  @Override
  public ILoggerFactory getLoggerFactory() {
    return name ->
        name.startsWith("com.alipay.sofa.jraft.") ? new RaftLogger() : NOPLogger.NOP_LOGGER;
  }

  /// JRaft repeats itself at each heartbeat while a peer is away. So each of its messages is a
  /// warning once a minute at most, and otherwise shows only at `loglevel verbose`.
  private static final class RaftLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;
    private static final System.Logger LOG = System.getLogger("io.santoku.raft");

    private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int MAX_PATTERNS = 100;
    private static final int MAX_LENGTH = 500;

    /// Parts of the warnings that any start or election brings, or that the transport gives itself.
    private static final List<String> ROUTINE =
        List.of(
            "No data for snapshot reader",
            "already destroyed",
            "received invalid",
            "Vote to {} error",
            "Fail to issue RPC",
            "Truncating storage");

    private final transient Map<String, Long> lastWarnedNanos = new ConcurrentHashMap<>();

    @Override
    public boolean isTraceEnabled() {
      return false;
    }

    @Override
    public boolean isDebugEnabled() {
      return false;
    }

    @Override
    public boolean isInfoEnabled() {
      return LOG.isLoggable(System.Logger.Level.TRACE);
    }

    @Override
    public boolean isWarnEnabled() {
      return true;
    }

    @Override
    public boolean isErrorEnabled() {
      return true;
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
      return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level,
        @Nullable Marker marker,
        @Nullable String pattern,
        @Nullable Object @Nullable [] arguments,
        @Nullable Throwable cause) {
      boolean warns = level != Level.INFO && isDue(String.valueOf(pattern));
      var ours = warns ? System.Logger.Level.WARNING : System.Logger.Level.DEBUG;
      if (LOG.isLoggable(ours)) {
        Object[] shown =
            arguments == null ? null : Stream.of(arguments).map(RaftLogger::withoutData).toArray();
        String text = "Raft: " + MessageFormatter.basicArrayFormat(pattern, shown);
        LOG.log(ours, text.substring(0, Math.min(text.length(), MAX_LENGTH)), cause);
      }
    }

    private boolean isDue(String pattern) {
      if (ROUTINE.stream().anyMatch(pattern::contains)) {
        return false;
      }
      long now = System.nanoTime();
      Long last = lastWarnedNanos.get(pattern);
      if (last != null && now - last < QUIET_NANOS) {
        return false;
      }
      lastWarnedNanos.values().removeIf(time -> now - time >= QUIET_NANOS);
      return lastWarnedNanos.size() < MAX_PATTERNS && lastWarnedNanos.put(pattern, now) == null;
    }

    /// A message between nodes may hold users' keys and values.
    private static @Nullable Object withoutData(@Nullable Object argument) {
      return argument != null && argument.getClass().getName().contains(".RpcRequests$")
          ? argument.getClass().getSimpleName()
          : argument;
    }
  }
}
