package io.santoku.wire;

import io.santoku.Santoku;

/// An embedded Santoku on a free port. It has four event loops whatever the machine, so that a
/// test's connections are served by different threads.
public final class ServerUnderTest implements AutoCloseable {
  private final Santoku santoku;

  private ServerUnderTest(Santoku santoku) {
    this.santoku = santoku;
  }

  public static ServerUnderTest start() {
    return new ServerUnderTest(Santoku.builder().port(0).set("event-loops", "4").start());
  }

  public int port() {
    return santoku.port();
  }

  public RespClient connect() {
    return RespClient.connect(port());
  }

  @Override
  public void close() {
    santoku.close();
  }
}
