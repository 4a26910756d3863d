package io.santoku.soak;

import io.santoku.Santoku;
import io.santoku.wire.InternalErrors;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CastTest {
  @Test
  void everyActorPlaysARoundAndLeavesNoTrace(@TempDir Path directory) throws IOException {
    var stage = new Stage(directory);
    Santoku.Builder builder =
        Santoku.builder().tlsPort(0).memcachedPort(0).tarantoolPort(0).httpPort(0);
    for (String setting : stage.settings()) {
      String[] nameAndValue = setting.split(" ", 2);
      builder.set(nameAndValue[0], nameAndValue[1]);
    }
    try (var errors = new InternalErrors();
        Santoku server = builder.start()) {
      Doors doors =
          stage.doors(
              server.port(),
              server.tlsPort(),
              server.memcachedPort(),
              server.tarantoolPort(),
              server.httpPort());
      var ledger = new Ledger(doors);
      try (var cast = new Cast(doors, ledger, 1)) {
        cast.rehearse();
      }
      Rest.bringAbout(doors);
      ledger.verify();
      errors.requireNone();
    }
  }
}
