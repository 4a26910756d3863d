package io.santoku.soak;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/// Runs new scripts and functions, some of which fail or have to be killed.
final class Scripts implements Actor {
  private final Doors doors;
  private final RespClient client;

  Scripts(Doors doors) {
    this.doors = doors;
    client = doors.redis(Stage.CACHE_DATABASE);
  }

  @Override
  public void act(Random random) {
    for (int i = 0; i < 10; i++) {
      String name = Actor.newName(random);
      String script = "redis.call('set', KEYS[1], cjson.encode{'" + name + "'})";
      Resp reply =
          Actor.run(client, "EVAL", script + " return redis.call('get', KEYS[1])", 1, name);
      assertThat(reply.text()).contains(name);
    }
    String name = Actor.newName(random);
    for (String failing : List.of("error('%s')", "return %s", "return + %s", "redis.call('%s')")) {
      assertThat(client.call("EVAL", failing.formatted(name), 0)).startsWith("-ERR");
    }
    String function = "redis.register_function('" + name + "', function() return 7 end)";
    Actor.run(client, "FUNCTION", "LOAD", "REPLACE", "#!lua name=soak\n" + function);
    assertThat(Actor.run(client, "FCALL", name, 0).asLong()).isEqualTo(7);
    if (random.nextInt(5) == 0) {
      killEndlessScript(name);
    }
  }

  @Override
  public void close() {
    client.close();
  }

  private void killEndlessScript(String name) {
    try (RespClient runner = doors.redis()) {
      runner.send("EVAL", "redis.call('exists', '%s') while true do end".formatted(name), 0);
      // A kill may come too soon, or hit one of the random scripts instead.
      eventually(() -> {
        client.query("SCRIPT", "KILL");
        assertThat(runner.staysSilentFor(Duration.ofMillis(5))).isFalse();
      });
      assertThat(runner.read().text()).contains("killed");
    }
  }
}
