package io.santoku.redis.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.redis.sentinel.Topology.Node;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventsTest {
  private static final Node A = new Node("a", "alpha", 1, 11, true, false, true, 0, 0);
  private static final Node B = new Node("b", "beta", 2, 0, true, false, true, 0, 0);
  private static final Topology LED_BY_A = new Topology("b", List.of(A, B), A, 1, 2);

  @Test
  void noChangeIsNoNews() {
    assertThat(Events.between("set", LED_BY_A, LED_BY_A)).isEmpty();
  }

  @Test
  void aLeaderFallsSilentIsReplacedAndComesBack() {
    var silent = new Topology("b", List.of(A.asDown(), B), A.asDown(), 1, 2);
    var replaced = new Topology("b", List.of(A.asDown(), B), B, 2, 2);
    var back = new Topology("b", List.of(A, B), B, 2, 2);

    assertThat(Events.between("set", LED_BY_A, silent))
        .containsExactly("+sdown master set alpha 1", "+sdown sentinel a alpha 11 @ set alpha 1");
    assertThat(Events.between("set", silent, replaced))
        .containsExactly(
            "+new-epoch 2",
            "+switch-master set alpha 1 beta 2",
            "+slave slave alpha:1 alpha 1 @ set beta 2",
            "+sdown slave alpha:1 alpha 1 @ set beta 2");
    assertThat(Events.between("set", replaced, back))
        .containsExactly(
            "-sdown slave alpha:1 alpha 1 @ set beta 2", "-sdown sentinel a alpha 11 @ set beta 2");
  }

  @Test
  void theFirstLeaderIsAnnounced() {
    assertThat(Events.between("set", new Topology("b", List.of(), null, 1, 2), LED_BY_A))
        .contains("+switch-master set alpha 1 alpha 1");
  }
}
