package io.santoku.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ReplicaSocket;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.util.Random;

/// Takes a snapshot and some writes after it, leaves, and comes back for a little more.
record Replica(Doors doors) implements Actor {
  @Override
  public void act(Random random) throws IOException {
    var first = new ReplicaSocket(doors.redisPort());
    try (first) {
      assertThat(first.synchronize()).startsWith("REDIS");
      follow(first, Actor.newName(random));
    }
    try (var second = new ReplicaSocket(doors.redisPort())) {
      // If the backlog has moved on, it leaves in the middle of a snapshot instead.
      String answer = second.resume(first);
      assertThat(answer).matches("\\+(CONTINUE|FULLRESYNC).*");
      if (answer.startsWith("+CONTINUE")) {
        follow(second, Actor.newName(random));
      }
    }
  }

  /// Writes a key, and reads the stream until that arrives.
  private void follow(ReplicaSocket replica, String value) throws IOException {
    try (RespClient client = doors.redis(Stage.STEADY_DATABASE)) {
      Actor.run(client, "SET", "for-replica", value);
    }
    while (!replica.nextOrPing().contains(value)) {
      // Others' writes come first.
    }
    replica.send("REPLCONF", "ACK", replica.offset());
  }
}
