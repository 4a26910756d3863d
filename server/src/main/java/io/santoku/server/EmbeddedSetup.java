package io.santoku.server;

import static io.santoku.server.config.SettingCatalog.APPENDONLY;
import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.SettingCatalog.PORT;
import static io.santoku.server.config.SettingCatalog.SAVE;

import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.disk.NoDisk;
import io.santoku.server.config.RaftSettings;
import io.santoku.server.config.Setting;
import io.santoku.server.config.Settings;
import io.santoku.server.config.SettingsBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/// The settings of a server inside another program. By default it has a free port and no files.
public final class EmbeddedSetup {
  private final List<Consumer<SettingsBuilder>> steps = new ArrayList<>();
  private final Set<Setting<Integer>> anyPorts = new HashSet<>(Set.of(PORT));
  private boolean hasDirectory;

  public void set(String name, String value) {
    add(name, builder -> builder.set(name, value));
  }

  /// A line of a configuration file. Messages will say that it came from `origin`.
  public void setLine(String origin, String line) {
    add(line.strip().split("\\s", 2)[0], builder -> builder.setLine(origin, line));
  }

  /// Unlike in a setting, zero picks a free port.
  public void listenOn(Setting<Integer> setting, int port) {
    set(setting.name(), Integer.toString(port));
    if (port == 0) {
      anyPorts.add(setting);
    }
  }

  public boolean hasDirectory() {
    return hasDirectory;
  }

  public Server start(InstantSource clock) {
    try {
      Settings built = build();
      Disk disk = hasDirectory ? new LocalDisk(built.get(DIR)) : new NoDisk();
      return Server.start(built, clock, disk, anyPorts);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private void add(String name, Consumer<SettingsBuilder> step) {
    steps.add(step);
    anyPorts.removeIf(port -> port.name().equalsIgnoreCase(name));
    hasDirectory |= name.equalsIgnoreCase(DIR.name());
  }

  private Settings build() {
    var builder = Settings.builder();
    if (!hasDirectory) {
      builder.set("appendonly", "no").set("save", "");
    }
    steps.forEach(step -> step.accept(builder));
    Settings built = builder.build();
    if (!hasDirectory && (built.get(APPENDONLY) || !built.get(SAVE).isEmpty())) {
      throw new IllegalArgumentException("appendonly and save need a dir to write to");
    } else if (!hasDirectory && built.get(RaftSettings.RAFT_PORT) != 0) {
      throw new IllegalArgumentException("raft-port needs a dir to write to");
    }
    return built;
  }
}
