package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.RespClient;
import io.santoku.wire.tarantool.IprotoSocket;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// Counts its rounds in keys and in a space that nothing else touches, to show that none is lost.
final class Ledger implements Actor {
  private static final int RECENT = 10;

  private final Doors doors;
  private long rounds;

  Ledger(Doors doors) {
    this.doors = doors;
  }

  @Override
  public void act(Random random) {
    long next = rounds + 1;
    try (RespClient redis = doors.redis(Stage.LEDGER_DATABASE);
        IprotoSocket tarantool = doors.tarantool()) {
      Actor.run(
          redis,
          List.of(
              Command.of("WATCH", "count", "recent"),
              Command.of("MULTI"),
              Command.of("INCR", "count"),
              Command.of("HINCRBY", "totals", "sum", next),
              Command.of("LPUSH", "recent", next),
              Command.of("LTRIM", "recent", 0, RECENT - 1),
              Command.of("EXEC")));
      tarantool.call("count_round").data();
    }
    rounds = next;
    verify();
  }

  void verify() {
    try (RespClient redis = doors.redis(Stage.LEDGER_DATABASE);
        IprotoSocket tarantool = doors.tarantool()) {
      assertThat(redis.query("GET", "count").asLong()).isEqualTo(rounds);
      assertThat(redis.query("HGET", "totals", "sum").asLong())
          .isEqualTo(rounds * (rounds + 1) / 2);
      assertThat(redis.query("LRANGE", "recent", 0, -1).texts())
          .isEqualTo(
              IntStream.range(0, RECENT)
                  .limit(rounds)
                  .mapToObj(age -> Long.toString(rounds - age))
                  .toList());
      assertThat(tarantool.eval("return box.space.ledger:get(1)[2]").data())
          .isEqualTo(List.of(rounds));
    }
  }
}
