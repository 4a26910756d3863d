package io.santoku.wire.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Printable;
import io.santoku.wire.RealMemcached;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Sends random text, meta and binary requests to Santoku and to a real Memcached, and compares the
/// replies and then the items.
@Tag("peers")
class MemcachedDifferentialTest {
  private static final long FIRST_SEED = Long.getLong("differential.seed", 1);
  private static final long SECONDS = Long.getLong("differential.seconds", 8);
  private static final int MIN_STEPS = 60;
  private static final int MAX_REPORTS = 5;

  @AutoClose private RealMemcached memcached;
  @AutoClose private ServerUnderTest santoku;
  @AutoClose private MemcachedTranscript expected;
  @AutoClose private MemcachedTranscript actual;

  @BeforeEach
  void startServers() throws IOException, InterruptedException {
    memcached = RealMemcached.start();
    santoku = ServerUnderTest.startWithMemcached(InstantSource.system());
    expected = new MemcachedTranscript(memcached.port());
    actual = new MemcachedTranscript(santoku.memcachedPort());
  }

  // The default timeout would cut a long run short. Each read has its own.
  @Test
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void randomSequencesGetTheSameRepliesAndLeaveTheSameItems() {
    Instant end = Instant.now().plusSeconds(SECONDS);
    var reports = new ArrayList<String>();
    long seed = FIRST_SEED;
    do {
      List<MemcachedStep> steps = generate(new Dice(seed));
      if (!agreeOn(steps)) {
        reports.add(report(seed, shrink(steps)));
      }
      seed++;
    } while (Instant.now().isBefore(end) && reports.size() < MAX_REPORTS);

    System.out.println("Compared " + (seed - FIRST_SEED) + " sequences");
    assertThat(reports).withFailMessage(() -> String.join("", reports)).isEmpty();
  }

  static List<MemcachedStep> generate(Dice dice) {
    var arguments = new MemcachedArguments(dice);
    var text = new TextRequests(dice, arguments);
    var binary = new BinaryRequests(dice, arguments);
    var steps = new ArrayList<MemcachedStep>();
    while (steps.size() < MIN_STEPS) {
      boolean isBinary = dice.oneIn(3);
      boolean isPipelined = dice.oneIn(6);
      int count = isPipelined ? dice.between(2, 40) : dice.between(1, 4);
      steps.addAll(
          dice.several(
              count, count, () -> isBinary ? binary.next(isPipelined) : text.next(isPipelined)));
    }
    steps.add(text.readAll());
    return steps;
  }

  private boolean agreeOn(List<MemcachedStep> steps) {
    return expected.of(steps).equals(actual.of(steps));
  }

  /// Leaves out ever smaller stretches, for as long as the servers still disagree.
  private List<MemcachedStep> shrink(List<MemcachedStep> steps) {
    List<MemcachedStep> shortest = steps;
    for (int stretch = Integer.highestOneBit(steps.size()); stretch > 0; stretch /= 2) {
      for (int end = shortest.size(); end >= stretch; end -= stretch) {
        var fewer = new ArrayList<>(shortest);
        fewer.subList(end - stretch, end).clear();
        shortest = agreeOn(fewer) ? shortest : fewer;
      }
    }
    return shortest;
  }

  private String report(long seed, List<MemcachedStep> steps) {
    return "\n-Ddifferential.seed=%d comes down to\n%s  Memcached: %s\n  Santoku:   %s\n"
        .formatted(
            seed,
            steps.stream().map(step -> "  " + step + "\n").collect(joining()),
            expected.of(steps).stream().skip(1).map(Printable::of).toList(),
            actual.of(steps).stream().skip(1).map(Printable::of).toList());
  }
}
