package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ServerUnderTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A run of plain commands is admitted at once, which must not outlast what changes the rules.
class PipelineTest {
  @ParameterizedTest
  @CsvSource({
    "MULTI, QUEUED",
    "SUBSCRIBE news, only (P|S)SUBSCRIBE",
    "ACL SETUSER default -set, NOPERM",
    "CONFIG SET maxmemory 1, OOM"
  })
  void aCommandInTheMiddleOfAPipelineGovernsTheRest(String middle, String lastReply) {
    try (var server = ServerUnderTest.start()) {
      var requests = Stream.of("SET a 1", "SET b 2", middle, "SET c 3");

      var replies =
          server.connect().pipeline(requests.map(text -> List.of(text.split(" "))).toList());

      assertThat(replies.getLast().toString()).contains(lastReply);
      assertThat(server.connect().call("EXISTS", "a", "b", "c")).contains("2");
    }
  }
}
