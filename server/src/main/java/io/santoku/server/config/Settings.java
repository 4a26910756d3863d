package io.santoku.server.config;

import io.santoku.redis.command.Configuration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One server's settings. Any thread may use them.
///
/// A change replaces all the values at once, so reading takes no lock and never sees half of one.
/// Changes take turns, and each tells its followers before the next begins.
public final class Settings {
  private final StartupNotes startupNotes;
  private final @Nullable Path configFile;
  private final Object changeLock = new Object();
  private final List<Follower<?>> followers = new ArrayList<>();
  private final List<Reloader> reloaders = new CopyOnWriteArrayList<>();

  /// Never modified once published.
  private volatile Values values;

  Settings(Values values, StartupNotes startupNotes, @Nullable Path configFile) {
    this.configFile = configFile;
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

  /// Makes a port's setting show the port that the system chose.
  public void recordBoundPort(Setting<Integer> setting, int port) {
    change(draft -> draft.put(setting, port));
  }

  /// Returns an action that puts every setting back to what it is now.
  public Runnable savepoint() {
    Values saved = values;
    return () -> change(draft -> draft.replaceWith(saved));
  }

  /// These settings as `CONFIG` sees them.
  public Configuration asConfiguration() {
    return new RedisConfiguration(this);
  }

  public StartupNotes startupNotes() {
    return startupNotes;
  }

  Optional<Path> configFile() {
    return Optional.ofNullable(configFile);
  }

  /// The values of this moment, for reading only.
  Values snapshot() {
    return values;
  }

  void addReloader(Reloader reloader) {
    reloaders.add(reloader);
  }

  List<Reloader> reloaders() {
    return reloaders;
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

  /// The last step of a `CONFIG SET` that names any of `inputs`. Unlike a follower it may fail,
  /// which refuses the whole change: the client is told `refusal`, and the log the cause.
  record Reloader(List<Setting<?>> inputs, String refusal, Edit<IOException> reload) {}

  private record Follower<T>(Setting<T> setting, Consumer<T> listener) {
    void tellIfChanged(Values before, Values after) {
      T value = after.get(setting);
      if (!value.equals(before.get(setting))) {
        listener.accept(value);
      }
    }
  }
}
