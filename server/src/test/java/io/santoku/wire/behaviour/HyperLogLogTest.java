package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HyperLogLogTest {
  private static final int DENSE_BYTES = 12_304;
  private static final String SPARSE_HEADER = "HYLL\1" + "\0".repeat(10) + "\u0080";

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();

  @Test
  void theBytesAreThoseOfRedis() {
    client.call("PFADD", "k", "a");
    assertThat(client.query("GET", "k").text()).isEqualTo(SPARSE_HEADER + "q\u00a6\u0084NW");

    client.call("PFCOUNT", "k");
    assertThat(client.query("GETRANGE", "k", 8, 15).text()).isEqualTo("\1" + "\0".repeat(7));
  }

  @Test
  void aUnionIsTheSameHoweverItIsMade() {
    add("sparse", 0, 500);
    add("dense", 300, 20_000);
    add("whole", 0, 20_000);
    assertThat(client.query("STRLEN", "sparse").asLong()).isLessThan(3_000);
    assertThat(client.query("STRLEN", "dense").asLong()).isEqualTo(DENSE_BYTES);

    long estimate = client.query("PFCOUNT", "sparse", "dense").asLong();
    client.call("PFMERGE", "sparse", "dense");

    assertThat(client.query("GET", "sparse")).isEqualTo(client.query("GET", "whole"));
    assertThat(client.query("PFCOUNT", "whole").asLong())
        .isEqualTo(estimate)
        .isBetween(19_500L, 20_500L);
  }

  @Test
  void aDeadlineOutlastsEveryChangeOfForm() {
    client.call("PFADD", "k");
    client.call("EXPIRE", "k", 1_000);
    add("k", 0, 100);
    add("k", 0, 5_000);
    client.call("PFMERGE", "k");

    assertThat(client.query("TTL", "k").asLong()).isPositive();
  }

  @Test
  void aDamagedValueIsUsedOrRefusedButNeverHalfChanged() {
    var random = new SplittableRandom(1);
    add("sound", 0, 40);
    String sound = client.query("GET", "sound").text();
    for (int round = 0; round < 300; round++) {
      var damaged = new StringBuilder(sound.substring(0, sound.length() - random.nextInt(3)));
      damaged.setCharAt(random.nextInt(damaged.length()), (char) random.nextInt(256));
      client.call("SET", "k", damaged);

      Resp reply =
          switch (round % 3) {
            case 0 -> add("k", 0, 200);
            case 1 -> client.query("PFCOUNT", "k");
            default -> client.query("PFMERGE", "k", "sound");
          };

      if (reply.isError()) {
        assertThat(reply.text()).matches("(INVALIDOBJ|WRONGTYPE) .*");
        assertThat(client.query("GET", "k").text()).isEqualTo(damaged.toString());
      }
    }
  }

  private Resp add(String key, int from, int to) {
    List<Integer> elements = IntStream.range(from, to).boxed().toList();
    return client.query("PFADD", key, elements);
  }
}
