package io.santoku.server.config;

import io.santoku.redis.command.Configuration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/// One server's settings. Any thread may use them.
///
/// A change replaces all the values at once, so reading takes no lock and never sees half of one.
/// Changes take turns, and each tells its followers before the next begins.
public final class Settings {
  private final StartupNotes startupNotes;
  private final Object changeLock = new Object();
  private final List<Follower<?>> followers = new ArrayList<>();

  /// Never modified once published.
  private volatile Values values;

  Settings(Values values, StartupNotes startupNotes) {
    this.values = values;
    this.startupNotes = startupNotes;
  }

  public static SettingsBuilder builder() {
    return new SettingsBuilder();
  }

  public <T> T get(Setting<T> setting) {
    return values.get(setting);
  }

  /// The absolute path of a file setting. As in Redis, a relative one starts from `dir`.
  public Optional<Path> locate(Setting<Optional<Path>> file) {
    return get(file).map(get(SettingCatalog.DIR)::resolve);
  }

  /// Gives `listener` the value now, and again after each change, on the thread that made it. That
  /// is often an event loop, so the listener must be quick. It must not throw or change settings.
  public <T> void follow(Setting<T> setting, Consumer<T> listener) {
    synchronized (changeLock) {
      listener.accept(get(setting));
      followers.add(new Follower<>(setting, listener));
    }
  }

  /// Makes `port` show the port that the system chose.
  public void recordBoundPort(int port) {
    change(draft -> draft.put(SettingCatalog.PORT, port));
  }

  /// These settings as `CONFIG` sees them.
  public Configuration asConfiguration() {
    return new RedisConfiguration(this);
  }

  public StartupNotes startupNotes() {
    return startupNotes;
  }

  /// The values of this moment, for reading only.
  Values snapshot() {
    return values;
  }

  /// Runs `edit` on a copy of the values, which takes effect unless it throws.
  <E extends Exception> void change(Edit<E> edit) throws E {
    synchronized (changeLock) {
      Values before = values;
      Values after = before.copy();
      edit.applyTo(after);
      values = after;
      for (Follower<?> follower : followers) {
        follower.tellIfChanged(before, after);
      }
    }
  }

  interface Edit<E extends Exception> {
    void applyTo(Values draft) throws E;
  }

  private record Follower<T>(Setting<T> setting, Consumer<T> listener) {
    void tellIfChanged(Values before, Values after) {
      T value = after.get(setting);
      if (!value.equals(before.get(setting))) {
        listener.accept(value);
      }
    }
  }
}
