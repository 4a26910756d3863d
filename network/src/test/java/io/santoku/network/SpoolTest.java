package io.santoku.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.memory.Allocator;
import org.junit.jupiter.api.Test;

class SpoolTest {
  @Test
  void whatIsClearedWhileMutedDoesNotComeBack() {
    try (var allocator = new Allocator(32 << 20);
        var spool = new Spool(allocator)) {
      spool.write(new byte[100_000]);
      spool.setMuted(true);

      spool.clear();
      spool.setMuted(false);

      assertThat(spool.length()).isZero();
    }
  }
}
