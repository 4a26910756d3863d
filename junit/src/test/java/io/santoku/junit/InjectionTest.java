package io.santoku.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import redis.clients.jedis.params.SetParams;

class InjectionTest extends InjectionBase {
  private static SantokuPorts staticPorts;

  private final SantokuPorts constructorPorts;
  private SantokuClock clock;

  InjectionTest(SantokuPorts ports) {
    this.constructorPorts = ports;
  }

  @Test
  void fieldsAndParametersLeadToOneServer(SantokuPorts ports, SantokuClock sameClock) {
    assertThat(ports).isSameAs(staticPorts).isSameAs(constructorPorts).isSameAs(inheritedPorts);
    assertThat(sameClock).isSameAs(clock);
    assertThat(databases(ports)).isEqualTo("3");
  }

  @Test
  void keysAreGoneAsSoonAsTheClockPassesTheirDeadline() {
    try (var redis = Clients.redis(staticPorts)) {
      for (int i = 0; i < 300; i++) {
        redis.set("key:" + i, "value", SetParams.setParams().ex(60));
      }
      clock.advance(Duration.ofMinutes(1));
      assertThat(redis.pttl("key:0")).isZero();
      assertThat(redis.dbSize()).isEqualTo(300);

      clock.advance(Duration.ofMillis(1));
      assertThat(redis.dbSize()).isZero();
    }
  }

  @Test
  void theClockGoesNeitherBackNorOutOfRange() {
    var before = clock.instant();
    assertThatIllegalArgumentException().isThrownBy(() -> clock.advance(Duration.ofNanos(-1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> clock.advance(ChronoUnit.FOREVER.getDuration()));
    assertThat(clock.instant()).isEqualTo(before);
  }

  private static String databases(SantokuPorts ports) {
    try (var redis = Clients.redis(ports)) {
      return redis.configGet("databases").get("databases");
    }
  }

  @Nested
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  class Plain {
    private SantokuPorts ports;

    @Test
    void sharesTheEnclosingServer() {
      assertThat(ports).isSameAs(staticPorts);
    }
  }

  @Nested
  @SantokuTest(settings = "databases 5")
  class Annotated {
    @Test
    void hasItsOwnServerWhichTheEnclosingInstanceIsGivenToo(SantokuPorts ports) {
      assertThat(ports)
          .isNotSameAs(staticPorts)
          .isSameAs(constructorPorts)
          .isSameAs(inheritedPorts);
      assertThat(databases(ports)).isEqualTo("5");
    }
  }
}
