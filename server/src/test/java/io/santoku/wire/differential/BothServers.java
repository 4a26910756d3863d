package io.santoku.wire.differential;

import io.santoku.wire.RealRedis;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;

/// Gives a test class a Santoku and a real Redis, shared by its tests.
@Tag("peers")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BothServers {
  @AutoClose RealRedis redis;
  @AutoClose ServerUnderTest santoku;

  @BeforeAll
  void startServers() throws IOException, InterruptedException {
    redis = RealRedis.start(RealRedis.REFERENCE);
    santoku = ServerUnderTest.start();
  }
}
