package io.santoku.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Dataset;
import io.santoku.wire.ManualClock;
import io.santoku.wire.Payload;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// `RESTORE`. An input is the version's low byte and then a value, which is given its checksum.
/// What is accepted must be readable, survive `DUMP`, and take the writes of its type.
final class RestoreTarget implements FuzzTarget {
  private static final int FOOTER_BYTES = 10;

  private static final Map<String, List<String>> WRITES =
      Map.of(
          "string", List.of("APPEND k a"),
          "list", List.of("LPUSH k a", "LREM k 0 a", "RPOP k"),
          "set", List.of("SADD k 1 a", "SREM k a"),
          "zset", List.of("ZADD k 1 a", "ZPOPMIN k"),
          "hash", List.of("HSET k a b", "HPERSIST k FIELDS 1 b", "HDEL k a"),
          "stream",
              List.of(
                  "XINFO GROUPS k",
                  "XPENDING k g",
                  "XREADGROUP GROUP g c STREAMS k 0",
                  "XREADGROUP GROUP g d STREAMS k >",
                  "XAUTOCLAIM k g e 0 0",
                  "XADD k * a b",
                  "XTRIM k MAXLEN 1",
                  "XGROUP DELCONSUMER k g c",
                  "XGROUP DESTROY k g"));

  private final ServerUnderTest server =
      ServerUnderTest.start(new ManualClock(), "event-loops 1", "maxmemory 32mb");
  private final RespClient client = server.connect();

  @Override
  public List<byte[]> seeds() {
    var payloads = new ArrayList<>(List.of(Payload.OF_VALKEY.sealed()));
    Payload.OF_REDIS.forEach(payload -> payloads.add(payload.sealed()));
    SampleWrites.sendTo(client);
    for (String key : client.query("KEYS", "*").texts()) {
      payloads.add(client.query("DUMP", key).text());
    }
    client.call("FLUSHALL");
    return payloads.stream().map(RestoreTarget::inputFor).toList();
  }

  @Override
  public boolean owns(int port) {
    return port == server.port();
  }

  @Override
  public void run(byte[] input) {
    if (input.length == 0) {
      return;
    }
    String value = new String(input, 1, input.length - 1, ISO_8859_1);
    Resp reply = client.query("RESTORE", "k", 0, Payload.seal(value, input[0] & 0xFF));
    if (reply.isError()) {
      assertThat(reply.text()).matches("ERR (Bad data format|DUMP payload version).*");
      assertThat(client.call("DBSIZE")).isEqualTo(":0\r\n");
      return;
    }
    try {
      String type = client.query("TYPE", "k").text();
      // A hash whose fields are all due may go at any moment.
      if (!type.equals("none") && !(type.equals("hash") && areAllFieldsDue())) {
        assertSurvivesDump();
        WRITES.get(type).forEach(write -> client.call(SampleWrites.wordsOf(write)));
        assertSurvivesDump();
      }
    } finally {
      client.call("DEL", "k", "copy");
    }
  }

  @Override
  public void close() {
    server.close();
  }

  private boolean areAllFieldsDue() {
    return client.query("HKEYS", "k").elements().isEmpty();
  }

  private void assertSurvivesDump() {
    Resp dump = client.query("DUMP", "k");
    if (!dump.isNull()) {
      assertThat(client.query("RESTORE", "copy", 0, dump.text(), "REPLACE")).isEqualTo(Resp.OK);
      assertThat(Dataset.valueOf(client, "copy")).isEqualTo(Dataset.valueOf(client, "k"));
    }
  }

  private static byte[] inputFor(String payload) {
    int end = payload.length() - FOOTER_BYTES;
    return (payload.charAt(end) + payload.substring(0, end)).getBytes(ISO_8859_1);
  }
}
