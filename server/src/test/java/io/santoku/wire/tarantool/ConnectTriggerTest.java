package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectTriggerTest {
  private static final String APP =
      AppServer.OPEN_TO_GUEST
          + """
          box.schema.space.create('kv'):create_index('primary')
          box.session.on_connect(function()
            require('fiber').sleep(0.05)
            if is_closed then error('go away', 0) end
            box.space.kv:replace{1}
          end)
          """;
  private static final int KV = 512;

  @TempDir Path directory;

  @Test
  void requestsWaitForTheTriggerAndDoNotRunIfItFails() throws IOException {
    try (var server = new AppServer(directory, APP)) {
      IprotoSocket welcome = server.connect();
      assertThat(welcome.select(KV).shown()).isEqualTo("[[1]]");
      welcome.eval("is_closed = true").data();

      IprotoSocket refused = server.connect();
      IprotoSocket.Answer answer = refused.insert(KV, 2);
      assertThat(answer.shown()).isEqualTo("32: go away");
      assertThat(answer.sync()).isZero();
      assertThat(refused.hasEnded()).isTrue();
      assertThat(welcome.select(KV).shown()).isEqualTo("[[1]]");
    }
  }
}
