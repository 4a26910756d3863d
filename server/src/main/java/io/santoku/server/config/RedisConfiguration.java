package io.santoku.server.config;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.durability.Failures;
import io.santoku.redis.command.Configuration;
import io.santoku.server.config.Setting.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/// Serves `CONFIG` from [Settings], with Redis's error texts.
final class RedisConfiguration implements Configuration {
  private static final System.Logger LOG = System.getLogger(RedisConfiguration.class.getName());

  private final Settings settings;

  RedisConfiguration(Settings settings) {
    this.settings = settings;
  }

  @Override
  public Map<String, String> values() {
    Values values = settings.snapshot();
    Map<String, String> printed = new LinkedHashMap<>();
    for (Setting<?> setting : SettingCatalog.ALL) {
      if (setting.access() != Access.HIDDEN) {
        String text = values.print(setting);
        for (String name : setting.names()) {
          printed.put(name, text);
        }
      }
    }
    return printed;
  }

  @Override
  public boolean isListed(String name) {
    Setting<?> setting = SettingCatalog.find(name);
    return setting != null && setting.isListed();
  }

  @Override
  public void set(List<Map.Entry<String, String>> changes) throws RefusedException {
    // As in Redis, a bad name is reported ahead of any bad value, and is echoed as it was typed.
    List<Change> accepted = new ArrayList<>();
    Set<String> seenNames = new HashSet<>();
    for (Map.Entry<String, String> change : changes) {
      Setting<?> setting = findChangeable(change.getKey());
      String name = change.getKey().toLowerCase(Locale.ROOT);
      if (!seenNames.add(name)) {
        throw failed(change.getKey(), "duplicate parameter");
      }
      accepted.add(new Change(setting, name, change.getValue()));
    }
    settings.change(draft -> {
      for (Change change : accepted) {
        change.applyTo(draft);
      }
      for (Settings.Reloader reloader : settings.reloaders()) {
        reloadIfNamed(reloader, accepted, draft);
      }
    });
  }

  @Override
  public String fileName() {
    return settings.configFile().map(file -> ByteText.encode(file.toString())).orElse("");
  }

  @Override
  public void rewrite(UserLines users) throws RefusedException {
    Path file =
        settings
            .configFile()
            .orElseThrow(() -> new RefusedException("The server is running without a config file"));
    try {
      ConfigRewrite.rewrite(file, settings.snapshot(), users);
    } catch (IOException | SettingException e) {
      LOG.log(WARNING, "CONFIG REWRITE failed: " + Failures.describe(e));
      throw new RefusedException("Rewriting config file: " + ByteText.encode(Failures.describe(e)));
    }
    LOG.log(INFO, "Rewrote " + file);
  }

  private static void reloadIfNamed(Settings.Reloader reloader, List<Change> changes, Values draft)
      throws RefusedException {
    for (Change change : changes) {
      if (reloader.inputs().contains(change.setting())) {
        try {
          reloader.reload().applyTo(draft);
          return;
        } catch (IOException e) {
          LOG.log(WARNING, "CONFIG SET " + change.name() + " is refused: " + e.getMessage());
          throw failed(change.name(), reloader.refusal());
        }
      }
    }
  }

  private static Setting<?> findChangeable(String name) throws RefusedException {
    Setting<?> setting = SettingCatalog.find(name);
    if (setting == null) {
      throw unknown(name);
    }
    return switch (setting.access()) {
      case CHANGEABLE -> setting;
      case STARTUP_ONLY -> throw failed(name, "can't set immutable config");
      case PROTECTED -> throw failed(name, "can't set protected config");
      case HIDDEN -> throw unknown(name);
    };
  }

  private static RefusedException unknown(String name) {
    return new RefusedException(
        "Unknown option or number of arguments for CONFIG SET - '" + name + "'");
  }

  private static RefusedException failed(String name, String cause) {
    return new RefusedException(
        "CONFIG SET failed (possibly related to argument '" + name + "') - " + cause);
  }

  private record Change(Setting<?> setting, String name, String text) {
    void applyTo(Values draft) throws RefusedException {
      try {
        draft.amend(setting, text);
        DatabaseSettings.check(setting, draft);
        ClusterSettings.check(setting, draft);
      } catch (BadValueException e) {
        throw failed(name, e.reason());
      }
      if (draft.lacksSupport(setting)) {
        throw failed(name, setting.refusal());
      }
    }
  }
}
