package io.santoku.cluster.forward;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.memory.Memory;
import io.santoku.network.Connection;
import io.santoku.network.Session;

/// Takes one line at a time.
abstract class LineSession implements Session {
  final Connection connection;

  LineSession(Connection connection) {
    this.connection = connection;
  }

  static byte[] line(Object text) {
    return (text + "\n").getBytes(US_ASCII);
  }

  /// Returns false if it has parked the connection.
  abstract boolean take(String[] words);

  @Override
  public int serve(long input, int length) {
    int end = 0;
    while (end < length && Memory.getByte(input + end) != '\n') {
      end++;
    }
    if (end == length) {
      return 0;
    }
    byte[] bytes = new byte[end];
    Memory.copy(input, bytes, end);
    return take(new String(bytes, US_ASCII).split(" ", -1)) ? end + 1 : 0;
  }

  @Override
  public long queuedBytes() {
    return 0;
  }

  @Override
  public boolean mustLogIn() {
    return false;
  }

  @Override
  public void close() {}
}
