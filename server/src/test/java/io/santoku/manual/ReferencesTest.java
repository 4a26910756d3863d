package io.santoku.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.config.SettingsReference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/// The manual's references say what the declarations do. Each page is written by hand down to a
/// marker, and generated from there on.
class ReferencesTest {
  private static final String MARKER =
      "<!-- scripts/write-references generates the rest from the declarations. -->\n";

  @Test
  void commands() throws Exception {
    checkOrWrite("commands.md", CommandsReference.markdown());
  }

  @Test
  void settings() throws IOException {
    checkOrWrite("settings.md", SettingsReference.markdown());
  }

  /// One module cannot use another's test code, so the console's test of this name leaves a file.
  @Test
  void routes() throws IOException {
    Path routes = Path.of("../console/target/routes.md");
    assertThat(routes).as("Run the console's ReferencesTest first").exists();
    checkOrWrite("http-api.md", Files.readString(routes));
  }

  private static void checkOrWrite(String name, String generated) throws IOException {
    Path page = Path.of("../docs", name);
    String committed = Files.readString(page).replace("\r\n", "\n");
    assertThat(committed).as(name).containsOnlyOnce(MARKER);
    String expected = committed.substring(0, committed.indexOf(MARKER)) + MARKER + generated;
    if (Boolean.getBoolean("references.write")) {
      Files.writeString(page, expected);
    }
    assertThat(page)
        .as("docs/%s is out of date. Run scripts/write-references", name)
        .hasContent(expected);
  }
}
