package io.santoku.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.santoku.engine.memory.Allocator;
import org.junit.jupiter.api.Test;

class CiphertextHandlerTest {
  @Test
  void recordsThatTheSocketNeverTakesCloseTheChannel() {
    try (var allocator = new Allocator();
        var chunks = new ChunkPool(allocator)) {
      var channel = new EmbeddedChannel(new CiphertextHandler(chunks));
      for (int i = 0; i < 1000; i++) {
        channel.writeOutbound(Unpooled.copyInt(i));
        channel.releaseOutbound();
      }
      assertThat(channel.isOpen()).isTrue();

      for (int i = 0; i < 1000; i++) {
        var _ = channel.write(Unpooled.copyInt(i));
      }

      assertThat(channel.isOpen()).isFalse();
    }
  }
}
