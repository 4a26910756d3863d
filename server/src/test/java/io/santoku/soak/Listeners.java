package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.Random;

/// Waits for what another client does: by subscribing, by tracking keys and in blocking commands.
final class Listeners implements Actor {
  private final RespClient listener;
  private final RespClient speaker;

  Listeners(Doors doors) {
    listener = doors.redis(Stage.STEADY_DATABASE).resp3();
    speaker = doors.redis(Stage.STEADY_DATABASE);
  }

  @Override
  public void act(Random random) {
    String name = Actor.newName(random);
    hear("SUBSCRIBE", "PUBLISH", "UNSUBSCRIBE", name);
    hear("PSUBSCRIBE", "PUBLISH", "PUNSUBSCRIBE", name);
    hear("SSUBSCRIBE", "SPUBLISH", "SUNSUBSCRIBE", name);
    track(name, random.nextBoolean() ? List.of() : List.of("BCAST", "PREFIX", name));
    await(name, Command.of("BLPOP", name, name + 1, 0), Command.of("RPUSH", name, name));
    await(name, Command.of("BZPOPMIN", name, 60), Command.of("ZADD", name, 1, name));
    await(
        name,
        Command.of("XREAD", "BLOCK", 0, "STREAMS", name, 0),
        Command.of("XADD", name, "*", "item", name));
    Actor.run(speaker, "DEL", name);
    assertThat(Actor.run(listener, "BRPOP", name, 0.001).isNull()).isTrue();
  }

  @Override
  public void close() {
    listener.close();
    speaker.close();
  }

  private void hear(String subscribe, String publish, String unsubscribe, String channel) {
    Actor.run(listener, subscribe, channel);
    Actor.run(speaker, publish, channel, "news");
    assertThat(listener.read().texts()).endsWith(channel, "news");
    Actor.run(listener, unsubscribe, channel);
  }

  /// Others' flushes invalidate everything, at any moment.
  private void track(String key, List<String> mode) {
    replyAmongPushes("CLIENT", "TRACKING", "ON", mode);
    replyAmongPushes("GET", key);
    Actor.run(speaker, List.of(Command.of("SET", key, 1), Command.of("DEL", key)));
    assertThat(replyAmongPushes("CLIENT", "TRACKING", "OFF")).isEqualTo(Resp.OK);
  }

  private Resp replyAmongPushes(Object... command) {
    listener.send(Command.of(command).words().toArray());
    return readPastPushes();
  }

  private Resp readPastPushes() {
    Resp reply = listener.read();
    while (reply.type() == '>') {
      reply = listener.read();
    }
    assertThat(reply.isError()).as("%s", reply).isFalse();
    return reply;
  }

  private void await(String key, Command waiting, Command waking) {
    listener.send(waiting.words().toArray());
    Actor.run(speaker, List.of(waking));
    assertThat(readPastPushes().wire()).contains(key);
  }
}
