package io.santoku.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.config.Setting.Support;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingCatalogTest {
  private static final Path REFERENCE = Path.of("../docs/configuration.md");

  @Test
  void theConstantsAreExactlyTheAppliedSettings() throws IllegalAccessException {
    List<Setting<?>> constants = new ArrayList<>(EncodingSettings.ALL);
    constants.addAll(AccessSettings.ALL);
    constants.addAll(ClusterSettings.ALL);
    constants.addAll(DatabaseSettings.ALL);
    constants.addAll(FeedSettings.ALL);
    constants.addAll(MemcachedSettings.ALL);
    constants.addAll(TarantoolSettings.ALL);
    constants.addAll(MigrationSettings.ALL);
    constants.addAll(NotificationSettings.ALL);
    constants.addAll(ScriptSettings.ALL);
    constants.addAll(SqlSettings.ALL);
    constants.addAll(RaftSettings.ALL);
    constants.addAll(StatisticsSettings.ALL);
    constants.addAll(TlsSettings.ALL);
    for (Field field : SettingCatalog.class.getFields()) {
      if (field.get(null) instanceof Setting<?> setting) {
        constants.add(setting);
      }
    }
    assertThat(SettingCatalog.APPLIED).containsExactlyInAnyOrderElementsOf(constants);
    assertThat(SettingCatalog.ALL)
        .filteredOn(setting -> setting.support() == Support.APPLIED)
        .containsExactlyElementsOf(SettingCatalog.APPLIED);
  }

  @Test
  void everyDefaultIsPrintedInAFormThatReadsBack() throws BadValueException {
    Values defaults = new Values();
    for (Setting<?> setting : SettingCatalog.ALL) {
      Object readBack = setting.type().parse(defaults.print(setting));
      assertThat(readBack).as(setting.name()).isEqualTo(setting.defaultValue());
    }
  }

  @Test
  void theReferenceHasARowForEveryAppliedSetting() throws IOException {
    String page = Files.readString(REFERENCE);
    for (Setting<?> setting : SettingCatalog.APPLIED) {
      String defaultText = setting.defaultText().isEmpty() ? "\"\"" : setting.defaultText();
      String live = setting.isChangeable() ? "yes" : "no";
      assertThat(page).contains("| `%s` | `%s` | %s |".formatted(setting, defaultText, live));
    }
  }

  @Test
  void theReferenceNamesEveryUnsupportedSetting() throws IOException {
    String page = Files.readString(REFERENCE);
    for (Setting<?> setting : UnsupportedSettings.all()) {
      assertThat(page).contains("`" + setting + "`");
    }
  }

  @Test
  void theSampleFileLoadsQuietlyAndListensOnLoopback() throws IOException {
    Settings settings = Settings.builder().load(Path.of("../santoku.conf")).build();

    assertThat(settings.startupNotes()).isEqualTo(new StartupNotes(List.of(), List.of()));
    assertThat(settings.get(SettingCatalog.BIND)).isNotEmpty();
    for (BindAddress address : settings.get(SettingCatalog.BIND)) {
      assertThat(address.resolve().isLoopbackAddress()).as(address.host()).isTrue();
    }
  }
}
