package io.santoku.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReferencesTest {
  /// It leaves them for the server's test of this name, which compares them with the manual.
  @Test
  void everyRouteIsDescribed() throws IOException {
    String routes = ApiDescription.markdown();
    Files.writeString(Path.of("target/routes.md"), routes);

    assertThat(routes)
        .contains("| `POST /api/login` | `Credentials` | `Token` | Gives a token")
        .contains("type Token = { token: string };");
  }
}
