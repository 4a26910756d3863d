package io.santoku.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.santoku.server.config.Setting.Support;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingCatalogTest {
  @Test
  void everyDeclaredConstantIsInATopic() throws ReflectiveOperationException {
    List<Setting<?>> constants = new ArrayList<>();
    for (JavaClass type : new ClassFileImporter().importPackagesOf(Setting.class)) {
      for (Field field : type.reflect().getDeclaredFields()) {
        if (field.getType() == Setting.class && Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          constants.add((Setting<?>) field.get(null));
        }
      }
    }
    assertThat(SettingCatalog.APPLIED).hasSameElementsAs(constants);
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
  void theSampleFileLoadsQuietlyAndListensOnLoopback() throws IOException {
    Settings settings = Settings.builder().load(Path.of("../santoku.conf")).build();

    assertThat(settings.startupNotes()).isEqualTo(new StartupNotes(List.of(), List.of()));
    assertThat(settings.get(SettingCatalog.BIND)).isNotEmpty();
    for (BindAddress address : settings.get(SettingCatalog.BIND)) {
      assertThat(address.resolve().isLoopbackAddress()).as(address.host()).isTrue();
    }
  }
}
