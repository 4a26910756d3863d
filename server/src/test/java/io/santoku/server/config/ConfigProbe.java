package io.santoku.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/// What a test of another package needs to know of the settings' insides.
public final class ConfigProbe {
  private ConfigProbe() {}

  /// Each setting with its default.
  public static List<String> defaultLines() {
    return SettingCatalog.ALL.stream().map(each -> lineFor(each, new Values())).toList();
  }

  /// Throws a [SettingException] if it cannot be split into lines and words.
  public static boolean fileHasInclude(byte[] file) {
    return new ConfigFile(file, "file").directives().stream().anyMatch(Directive::isInclude);
  }

  /// Takes what follows `--` on a command line, and throws if that cannot be split into words.
  public static boolean optionIsInclude(String option) {
    return !option.isBlank() && Directive.parse("option", ByteText.encode(option)).isInclude();
  }

  /// Requires that each value, written as `CONFIG REWRITE` would, is read as the same.
  public static void assertCanBeRewritten(Settings settings) {
    Values values = settings.snapshot();
    for (Setting<?> setting : SettingCatalog.ALL) {
      if (setting.access() != Setting.Access.HIDDEN
          && !values.get(setting).equals(setting.defaultValue())) {
        String line = lineFor(setting, values);
        var file = new ByteArrayInputStream(line.getBytes(StandardCharsets.ISO_8859_1));
        try {
          assertThat(Settings.builder().load(file, "file").valuesAsGiven().print(setting))
              .as(line)
              .isEqualTo(values.print(setting));
        } catch (SettingException refused) {
          throw new AssertionError(line, refused);
        }
      }
    }
  }

  private static <T> String lineFor(Setting<T> setting, Values values) {
    return Directive.format(setting.name(), setting.type().toWords(values.get(setting)));
  }
}
