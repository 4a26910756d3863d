package io.santoku.redis.stats;

import io.santoku.redis.protocol.Request;
import java.util.BitSet;
import java.util.List;

/// Finds the credentials in a request, which neither the slow log nor a monitor may show.
final class Secrets {
  static final String REDACTED = "(redacted)";

  private static final int FIRST_OPTION_OF_MIGRATE = 6;

  private static final List<String> SECRET_SETTINGS =
      List.of(
          "requirepass",
          "masterauth",
          "masteruser",
          "primaryauth",
          "primaryuser",
          "raft-secret",
          "tls-key-file-pass",
          "tls-client-key-file-pass");

  private Secrets() {}

  /// The indexes of the secret arguments, whether or not the request is valid.
  static BitSet in(Request request) {
    var secrets = new BitSet(0);
    if (request.is(0, "auth")) {
      secrets.set(1, request.count());
    } else if (request.is(0, "migrate")) {
      for (int i = FIRST_OPTION_OF_MIGRATE; i < request.count() && !request.is(i, "keys"); i++) {
        int words = request.is(i, "auth") ? 1 : request.is(i, "auth2") ? 2 : 0;
        secrets.set(i + 1, i + 1 + words);
        i += words;
      }
    } else if (request.is(0, "hello")) {
      for (int i = 1; i < request.count(); i++) {
        if (request.is(i, "auth")) {
          secrets.set(i + 1, i + 3);
        }
      }
    } else if (request.is(0, "config") && request.isFollowed(1, "set")) {
      for (int i = 2; i < request.count(); i++) {
        for (String setting : SECRET_SETTINGS) {
          if (request.is(i, setting)) {
            secrets.set(i + 1);
          }
        }
      }
    }
    return secrets;
  }
}
