package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.differential.RandomTraffic;
import java.util.List;
import java.util.Random;

/// Random text, meta and binary requests, and then new items on a connection that lasts.
final class MemcachedRequests implements Actor {
  private final Doors doors;
  private final MemcachedSocket client;

  MemcachedRequests(Doors doors) {
    this.doors = doors;
    client = doors.memcached();
  }

  @Override
  public void act(Random random) {
    assertThat(RandomTraffic.askMemcached(doors.memcachedPort(), random.nextLong()))
        .doesNotContain("(silence)");
    for (int i = 0; i < 10; i++) {
      String key = Actor.newName(random);
      String value = "v".repeat(1 << random.nextInt(17));
      String store = "set %s 7 %d %d".formatted(key, random.nextInt(3), value.length());
      assertThat(client.call(store, value)).isEqualTo("STORED");
      assertThat(client.converse("mg " + key + " v f"))
          .isIn(List.of("VA " + value.length() + " f7", value), List.of("EN"));
    }
    assertThat(client.stats("stats")).containsKey("evictions");
  }

  @Override
  public void close() {
    client.close();
  }
}
