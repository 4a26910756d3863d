package io.santoku.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ApiDescriptionTest {
  /// It leaves them where the type checker looks.
  @Test
  void everyRouteHasTypesForThePages() throws IOException {
    String types = ApiDescription.typeScript();
    Files.writeString(Path.of("target/api.d.ts"), types);

    assertThat(types)
        .contains("\"/api/login\": { request: Credentials; response: Token };")
        .contains("export type Credentials = { user: Bytes; password: Bytes };");
  }
}
