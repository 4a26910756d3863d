package io.santoku.junit;

/// Where the server of a [SantokuTest] listens, on `localhost`. The ports stay the same for as long
/// as it runs.
public final class SantokuPorts {
  private final int redis;
  private final int memcached;
  private final int tarantool;

  SantokuPorts(int redis, int memcached, int tarantool) {
    this.redis = redis;
    this.memcached = memcached;
    this.tarantool = tarantool;
  }

  /// Returns the port for Redis clients.
  ///
  /// @return a TCP port, or zero if a setting has turned it off
  public int redis() {
    return redis;
  }

  /// Returns the port for Memcached clients.
  ///
  /// @return a TCP port, or zero if a setting has turned it off
  public int memcached() {
    return memcached;
  }

  /// Returns the port for Tarantool clients.
  ///
  /// @return a TCP port, or zero if a setting has turned it off
  public int tarantool() {
    return tarantool;
  }

  @Override
  public String toString() {
    return "Redis on %d, Memcached on %d, Tarantool on %d".formatted(redis, memcached, tarantool);
  }
}
