package io.santoku.soak;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// Every actor, with its connections and its own random numbers.
final class Cast implements AutoCloseable {
  /// @param period the least time from the start of one round to that of the next
  record Part(Actor actor, Duration period, Random random) {
    void play() {
      try {
        actor.act(random);
      } catch (IOException | RuntimeException | AssertionError e) {
        throw new AssertionError(actor.getClass().getSimpleName() + " failed", e);
      }
    }
  }

  private final List<Part> parts = new ArrayList<>();
  private final Random seeds;

  Cast(Doors doors, Ledger ledger, long seed) {
    seeds = new Random(seed);
    add(ledger, 100);
    add(new Cache(doors), 100);
    add(new LargeValues(doors), 250);
    add(new RandomCommands(doors), 200);
    add(new RandomCommands(doors), 200);
    add(new Scripts(doors), 200);
    add(new Listeners(doors), 100);
    add(new MemcachedRequests(doors), 250);
    add(new SpaceRequests(doors), 200);
    add(new Statements(doors), 1000);
    add(new ConsoleVisits(doors), 400);
    add(new Replica(doors), 5000);
    add(new RudeRedisClients(doors), 400);
    add(new RudeOtherClients(doors), 400);
  }

  List<Part> parts() {
    return parts;
  }

  /// One round of each actor, in turn.
  void rehearse() {
    parts.forEach(Part::play);
  }

  @Override
  public void close() {
    parts.forEach(part -> part.actor().close());
  }

  private void add(Actor actor, int periodMillis) {
    parts.add(new Part(actor, Duration.ofMillis(periodMillis), new Random(seeds.nextLong())));
  }
}
