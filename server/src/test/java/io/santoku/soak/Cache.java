package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/// Writes new strings, whose size shifts now and then, and so keeps eviction and expiry busy.
final class Cache implements Actor {
  private static final int ROUND_BYTES = 200_000;
  private static final int MAX_KEYS = 300;

  private final RespClient client;
  private int valueBytes = 1000;

  Cache(Doors doors) {
    client = doors.redis(Stage.CACHE_DATABASE);
  }

  @Override
  public void act(Random random) {
    if (random.nextInt(10) == 0) {
      valueBytes = 20 << random.nextInt(16);
    }
    List<String> keys =
        Stream.generate(() -> Actor.newName(random))
            .limit(Math.clamp(ROUND_BYTES / valueBytes, 1, MAX_KEYS))
            .toList();
    Actor.run(client, keys.stream().map(key -> write(key, random)).toList());
    List<Resp> values = Actor.run(client, "MGET", keys).elements();
    for (int i = 0; i < keys.size(); i++) {
      assertThat(values.get(i)).isIn(Resp.bulk(null), Resp.bulk(valueOf(keys.get(i))));
    }
  }

  @Override
  public void close() {
    client.close();
  }

  private Command write(String key, Random random) {
    List<?> lifetime = random.nextInt(4) == 0 ? List.of("PX", 1 + random.nextInt(5000)) : List.of();
    return Command.of("SET", key, valueOf(key), lifetime);
  }

  private String valueOf(String key) {
    return key.repeat(valueBytes / key.length());
  }
}
