package io.santoku.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.test.annotation.DirtiesContext;

class SpringBootIntegrationTest {
  private static final Map<Class<?>, Integer> PORTS = new ConcurrentHashMap<>();

  @Test
  void classesWithEqualAnnotationsTakeTurnsOnOneCachedContext() {
    Runs.assertPassed(Runs.inParallel(First.class, Second.class), 5);
    Runs.assertPassed(Runs.oneByOne(OtherSettings.class, WithoutSantoku.class), 3);

    assertThat(PORTS.get(First.class))
        .isEqualTo(PORTS.get(Second.class))
        .isNotEqualTo(PORTS.get(OtherSettings.class));
  }

  @Test
  void aDirtyContextIsReplacedWithItsServer() {
    Runs.assertPassed(Runs.oneByOne(DirtyAfter.class, DirtyBefore.class), 4);
  }

  @Test
  void propertiesThatLeadToAClusterAreRefused() {
    assertThat(
            Runs.failures(Runs.oneByOne(WithCluster.class)).map(NestedExceptionUtils::getRootCause))
        .singleElement(InstanceOfAssertFactories.THROWABLE)
        .hasMessageContaining("spring.data.redis.cluster.nodes leads elsewhere");
  }

  @SpringBootConfiguration
  @EnableAutoConfiguration
  static class Application {}

  abstract static class UsesRedis {
    @Autowired StringRedisTemplate template;
    SantokuPorts ports;

    @RepeatedTest(2)
    void startsCleanAndExpires(SantokuClock clock, @Value("${santoku.memcached.port}") int port) {
      assertThat(template.opsForValue().increment("visits")).isEqualTo(1);
      template.opsForValue().set("session", "ann", Duration.ofHours(1));
      clock.advance(Duration.ofHours(2));
      assertThat(template.keys("*")).containsExactly("visits");
      assertThat(port).isEqualTo(ports.memcached());
    }
  }

  abstract static class SetsUp extends UsesRedis {
    @BeforeAll
    static void findsNothingOfAnotherClass(SantokuPorts ports, TestInfo info) {
      PORTS.put(info.getTestClass().orElseThrow(), ports.redis());
      try (var redis = Clients.redis(ports)) {
        assertThat(redis.dbSize()).isZero();
        assertThat(redis.aclUsers()).doesNotContain("fixture");
        redis.aclSetUser("fixture");
      }
    }
  }

  @SpringBootTest(classes = Application.class)
  @SantokuTest
  static class First extends SetsUp {
    @Nested
    class Inner {
      @Test
      void sharesTheContext(SantokuPorts given) {
        LifecycleTest.countAlone(given);
        assertThat(template.opsForValue().get("count")).isEqualTo("50");
      }
    }
  }

  @SantokuTest
  @SpringBootTest(classes = Application.class)
  static class Second extends SetsUp {}

  @SpringBootTest(
      classes = Application.class,
      properties = "spring.data.redis.url=redis://localhost:31599")
  @SantokuTest(settings = "databases 2")
  static class OtherSettings extends SetsUp {}

  @SpringBootTest(classes = Bare.class)
  static class WithoutSantoku {
    @Test
    void hasNoneOfItsProperties(@Autowired Environment environment) {
      assertThat(environment.getProperty("spring.data.redis.port")).isNull();
    }
  }

  @SpringBootConfiguration
  static class Bare {}

  @SantokuTest
  @SpringBootTest(classes = Application.class)
  @DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
  static class DirtyAfter extends UsesRedis {}

  @SantokuTest
  @SpringBootTest(classes = Application.class)
  @DirtiesContext(classMode = DirtiesContext.ClassMode.BEFORE_EACH_TEST_METHOD)
  static class DirtyBefore extends UsesRedis {}

  @SantokuTest
  @SpringBootTest(
      classes = Bare.class,
      properties = "spring.data.redis.cluster.nodes[0]=localhost:31599")
  static class WithCluster extends LifecycleTest.NeverRuns {}
}
