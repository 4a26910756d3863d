package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.tarantool.IprotoSocket;
import io.santoku.wire.tarantool.RandomDataRequests;
import java.util.List;
import java.util.Random;

/// Random data requests on every kind of index, the application's procedures, and new Lua.
final class SpaceRequests implements Actor {
  private final IprotoSocket client;

  SpaceRequests(Doors doors) {
    client = doors.tarantool();
  }

  static RandomDataRequests requests(long seed) {
    return new RandomDataRequests(
        List.of(RandomDataRequests.TREES, RandomDataRequests.BITSET_AND_RTREE), seed);
  }

  @Override
  public void act(Random random) {
    RandomDataRequests requests = requests(random.nextLong());
    for (int i = 0; i < 40; i++) {
      assertThat(requests.next().answerOf(client)).doesNotContain("Internal error");
    }
    String name = Actor.newName(random);
    for (String procedure : List.of("add_event", "roll_back", "use_fibers", "use_new_space")) {
      assertThat(client.call(procedure, name).data()).as(procedure).isEqualTo(List.of(name));
    }
    assertThat(client.eval("return '" + name + "'").data()).isEqualTo(List.of(name));
    assertThat(client.eval("box.begin() add_event(...) error(...)", name + 1).error())
        .contains(name);
  }

  @Override
  public void close() {
    client.close();
  }
}
