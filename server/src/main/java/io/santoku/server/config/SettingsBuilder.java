package io.santoku.server.config;

import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.SettingCatalog.SAVE;

import io.santoku.server.config.Setting.Access;
import io.santoku.server.config.Setting.Support;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Gathers start-up settings from files, the command line or a program. The last value given wins.
///
/// A bad name or value throws [SettingException] at once. Whether a value can be honoured is judged
/// only by [#build], so that `--cluster-enabled no` can overrule a file.
public final class SettingsBuilder {
  private static final int MAX_INCLUDE_DEPTH = 16;

  private final Values values = new Values();

  /// Where each setting was last given, in the order of first mention.
  private final Map<Setting<?>, String> origins = new LinkedHashMap<>();

  private @Nullable Path configFile;

  SettingsBuilder() {}

  /// Sets a value as `CONFIG SET` would take it, with no quoting. Text is stored as UTF-8.
  public SettingsBuilder set(String name, String value) {
    return set("settings", name, List.of(value));
  }

  /// Sets a value given as separate words. Messages will say that it came from `origin`.
  public SettingsBuilder set(String origin, String name, List<String> words) {
    List<String> encoded = words.stream().map(ByteText::encode).toList();
    apply(new Directive(origin, ByteText.encode(name), encoded), 0);
    return this;
  }

  /// Applies one line in the syntax of a file.
  public SettingsBuilder setLine(String origin, String line) {
    if (!line.isBlank()) {
      apply(Directive.parse(origin, ByteText.encode(line)), 0);
    }
    return this;
  }

  /// This becomes the file that `CONFIG REWRITE` writes.
  public SettingsBuilder load(Path file) {
    configFile = file.toAbsolutePath();
    try {
      loadFile(file, 0);
    } catch (IOException e) {
      throw new SettingException(file.toString(), "cannot be read: " + describe(e));
    }
    return this;
  }

  /// Reads a configuration file from a stream, which messages will call `source`.
  public SettingsBuilder load(InputStream input, String source) {
    try {
      applyAll(ConfigFile.read(input, source).directives(), 0);
    } catch (IOException e) {
      throw new SettingException(source, "cannot be read: " + describe(e));
    }
    return this;
  }

  /// Each call gives settings of their own, for one server.
  public Settings build() {
    Values result = values.copy();
    List<String> warnings = new ArrayList<>();
    List<String> ignoredNames = new ArrayList<>();
    for (Map.Entry<Setting<?>, String> given : origins.entrySet()) {
      Setting<?> setting = given.getKey();
      try {
        DatabaseSettings.check(setting, result);
        ClusterSettings.check(setting, result);
      } catch (BadValueException e) {
        throw new SettingException(given.getValue(), setting + ": " + e.reason());
      }
      if (setting.support() == Support.IGNORED) {
        ignoredNames.add(setting.name());
      } else if (result.lacksSupport(setting)) {
        if (setting.support() == Support.REFUSED) {
          throw refusal(given.getValue(), setting);
        }
        warnings.add(given.getValue() + ": " + setting + ": " + setting.refusal());
        result.reset(setting);
      }
    }
    if (!Files.isDirectory(result.get(DIR))) {
      throw new SettingException(
          origins.getOrDefault(DIR, "settings"), "dir: no such directory: " + result.get(DIR));
    }
    if (result.get(MemcachedSettings.MEMCACHED_DB) >= result.get(SettingCatalog.DATABASES)) {
      throw new SettingException(
          origins.getOrDefault(MemcachedSettings.MEMCACHED_DB, "settings"),
          "memcached-db: must be less than databases, which is "
              + result.get(SettingCatalog.DATABASES));
    }
    return new Settings(result, new StartupNotes(warnings, ignoredNames), configFile);
  }

  /// Without judging whether they can be honoured.
  Values valuesAsGiven() {
    return values.copy();
  }

  private void loadFile(Path file, int depth) throws IOException {
    List<Directive> directives;
    try (InputStream input = Files.newInputStream(file)) {
      directives = ConfigFile.read(input, file.toString()).directives();
    }
    applyAll(directives, depth);
  }

  private void applyAll(List<Directive> directives, int depth) {
    for (Directive directive : directives) {
      apply(directive, depth);
    }
  }

  private void apply(Directive directive, int depth) {
    try {
      if (directive.isInclude()) {
        include(PathTypes.parsePath(directive.onlyWord()), depth + 1);
      } else {
        assign(directive);
      }
    } catch (BadValueException e) {
      throw new SettingException(directive.origin(), directive.name() + ": " + e.reason());
    }
  }

  private void assign(Directive directive) throws BadValueException {
    Setting<?> setting = SettingCatalog.find(directive.name());
    if (setting == null) {
      throw new SettingException(directive.origin(), describeUnknown(directive.name()));
    }
    if (setting.equals(SAVE) && origins.containsKey(SAVE) && !directive.allWords().isBlank()) {
      // As in Redis, the first line replaces the default rules and later ones add to it.
      values.amend(SAVE, (values.print(SAVE) + " " + directive.allWords()).strip());
    } else {
      values.amend(setting, directive);
    }
    origins.put(setting, directive.origin());
    // Lines such as `loadmodule` add up, so a later one cannot overrule this one.
    if (setting.access() == Access.HIDDEN && values.lacksSupport(setting)) {
      throw refusal(directive.origin(), setting);
    }
  }

  /// As in Redis, a relative pattern starts from the `dir` given so far.
  private void include(Path pattern, int depth) throws BadValueException {
    if (depth > MAX_INCLUDE_DEPTH) {
      throw new BadValueException(
          "nested more than " + MAX_INCLUDE_DEPTH + " deep; does a file include itself?");
    }
    Path reading = values.get(DIR).resolve(pattern);
    try {
      for (Path file : PathPattern.expand(values.get(DIR), pattern)) {
        reading = file;
        loadFile(file, depth);
      }
    } catch (IOException e) {
      throw new BadValueException(reading + " cannot be read: " + describe(e));
    }
  }

  private static SettingException refusal(String origin, Setting<?> setting) {
    return new SettingException(origin, setting + ": " + setting.refusal());
  }

  /// Shows only as much as could be a name, since `requirepass=secret` is one word.
  private static String describeUnknown(String word) {
    String name = word.replaceFirst("(?s)[^\\w.-].*", "");
    if (name.isEmpty()) {
      return "expected the name of a setting, or # for a comment";
    }
    if (name.length() < word.length()) {
      return "expected a plain space after '" + name + "'";
    }
    return "unknown setting '" + name + "'";
  }

  private static String describe(IOException e) {
    return switch (e) {
      case NoSuchFileException _ -> "no such file";
      case AccessDeniedException _ -> "permission denied";
      default -> String.valueOf(e.getMessage());
    };
  }
}
