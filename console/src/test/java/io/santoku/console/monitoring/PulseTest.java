package io.santoku.console.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class PulseTest {
  @Test
  void oneStuckLoopStopsItAndIsGivenOnlyOneTask() {
    var isStuck = new AtomicBoolean();
    var waiting = new ArrayList<Runnable>();
    Executor loop =
        task -> {
          if (isStuck.get()) {
            waiting.add(task);
          } else {
            task.run();
          }
        };
    var pulse = new Pulse(List.of(Runnable::run, loop));
    assertThat(pulse.beatsWithin(Duration.ZERO)).isTrue();

    isStuck.set(true);
    assertThat(pulse.beatsWithin(Duration.ZERO)).isFalse();
    assertThat(pulse.beatsWithin(Duration.ZERO)).isFalse();
    assertThat(waiting).hasSize(1);

    isStuck.set(false);
    waiting.getFirst().run();
    assertThat(pulse.beatsWithin(Duration.ZERO)).isTrue();
  }
}
