package io.santoku.redis.inbound;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/// How to reach a primary. It is asked anew for each connection.
public interface LinkOptions {
  /// The arguments of `AUTH`, if it is needed.
  List<byte[]> credentials();

  /// For how long the primary may be silent.
  Duration timeout();

  /// The port that the primary lists this server under.
  int announcedPort();

  /// Where the primary's copy of its data waits until it has been checked.
  Path spoolDirectory();

  /// Returns a connected socket as it is, or under TLS.
  Socket secure(Socket plain) throws IOException;
}
