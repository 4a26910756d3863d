package io.santoku.junit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

class LifecycleTest {
  @Test
  void classesRunAtOnceAndTestsThatShareAServerTakeTurns() {
    Runs.assertPassed(Runs.inParallel(Left.class, Right.class), 24);
  }

  @Test
  void classesThatShareAStaticFieldTakeTurns() {
    Runs.assertPassed(Runs.inParallel(FirstHeir.class, SecondHeir.class), 8);
  }

  @Test
  void aServerStopsWithItsClass() {
    Runs.assertPassed(Runs.oneByOne(LeavesAClient.class), 1);
    try (Jedis left = LeavesAClient.client) {
      assertThatThrownBy(left::ping).isInstanceOf(JedisConnectionException.class);
    }
  }

  @Test
  void misuseIsExplained() {
    assertThat(failureOf(UnknownSetting.class)).contains("@SantokuTest", "'maxmemry 1mb'");
    assertThat(failureOf(WithDirectory.class)).contains("takes no dir");
    assertThat(failureOf(MissingApp.class)).contains("'absent.lua' is neither on the class path");
    assertThat(failureOf(BrokenApp.class)).contains("@SantokuTest", "out of stock");
    assertThat(failureOf(ShutsDown.class)).isEqualTo("The server has been shut down");
  }

  private static String failureOf(Class<?> testClass) {
    return Runs.failures(Runs.oneByOne(testClass)).findFirst().orElseThrow().getMessage();
  }

  /// It would fail if another test counted, or had the data cleaned, meanwhile.
  static void countAlone(SantokuPorts ports) {
    try (var redis = Clients.redis(ports)) {
      for (int count = 1; count <= 50; count++) {
        assertThat(redis.incr("count")).isEqualTo(count);
      }
    }
  }

  @SantokuTest
  abstract static class Counting {
    private static final CyclicBarrier BOTH_HAVE_BEGUN = new CyclicBarrier(2);

    @BeforeAll
    static void meet() throws Exception {
      BOTH_HAVE_BEGUN.await(1, MINUTES);
    }

    @RepeatedTest(8)
    void counts(SantokuPorts ports) {
      countAlone(ports);
    }

    @Nested
    class Inner {
      @RepeatedTest(4)
      void counts(SantokuPorts ports) {
        countAlone(ports);
      }
    }
  }

  static class Left extends Counting {}

  static class Right extends Counting {}

  @SantokuTest
  abstract static class WithStaticField {
    private static SantokuPorts shared;

    @RepeatedTest(4)
    void keepsItsServer(SantokuPorts ports) {
      countAlone(shared);
      assertThat(shared).isSameAs(ports);
    }
  }

  static class FirstHeir extends WithStaticField {}

  static class SecondHeir extends WithStaticField {}

  @SantokuTest
  static class LeavesAClient {
    static Jedis client;

    @Test
    void connects(SantokuPorts ports) {
      client = Clients.redis(ports);
      assertThat(client.ping()).isEqualTo("PONG");
    }
  }

  abstract static class NeverRuns {
    @Test
    void fails() {
      throw new AssertionError("It has run");
    }
  }

  @SantokuTest(settings = "maxmemry 1mb")
  static class UnknownSetting extends NeverRuns {}

  @SantokuTest(settings = "dir target")
  static class WithDirectory extends NeverRuns {}

  @SantokuTest(app = "absent.lua")
  static class MissingApp extends NeverRuns {}

  @SantokuTest(app = "src/test/resources/broken.lua")
  static class BrokenApp extends NeverRuns {}

  @SantokuTest
  static class ShutsDown {
    @RepeatedTest(2)
    void shutsDown(SantokuPorts ports) throws IOException {
      try (var socket = new Socket("localhost", ports.redis());
          var bystander = new Socket("localhost", ports.redis())) {
        bystander.getOutputStream().write("PING\r\n".getBytes(US_ASCII));
        assertThat(bystander.getInputStream().read()).isEqualTo('+');
        socket.getOutputStream().write("SHUTDOWN\r\n".getBytes(US_ASCII));
        bystander.getInputStream().readAllBytes(); // It ends once the server is stopping.
      }
    }
  }
}
