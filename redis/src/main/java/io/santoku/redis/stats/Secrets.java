package io.santoku.redis.stats;

import io.santoku.redis.protocol.Request;
import java.util.BitSet;
import java.util.List;

/// Finds the credentials in a request, which neither the slow log nor a monitor may show.
final class Secrets {
  static final String REDACTED = "(redacted)";

  private static final int FIRST_OPTION_OF_MIGRATE = 6;
  private static final int FIRST_ARGUMENT_OF_DRY_RUN = 4;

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
  ///
  /// @param command its declared name, which need not be the one in the request
  static BitSet in(String command, Request request) {
    var secrets = new BitSet(0);
    switch (command) {
      case "auth" -> secrets.set(1, request.count());
      case "acl|setuser", "acl|getuser", "acl|deluser" -> secrets.set(2, request.count());
      case "acl|dryrun" -> secrets.set(FIRST_ARGUMENT_OF_DRY_RUN, request.count());
      case "migrate" -> findInMigrate(request, secrets);
      case "hello" -> findInHello(request, secrets);
      case "config|set" -> findInSettings(request, secrets);
      default -> {}
    }
    return secrets;
  }

  private static void findInMigrate(Request request, BitSet secrets) {
    for (int i = FIRST_OPTION_OF_MIGRATE; i < request.count() && !request.is(i, "keys"); i++) {
      int words = request.is(i, "auth") ? 1 : request.is(i, "auth2") ? 2 : 0;
      secrets.set(i + 1, i + 1 + words);
      i += words;
    }
  }

  private static void findInHello(Request request, BitSet secrets) {
    for (int i = 1; i < request.count(); i++) {
      if (request.is(i, "auth")) {
        secrets.set(i + 1, i + 3);
      }
    }
  }

  private static void findInSettings(Request request, BitSet secrets) {
    for (int i = 2; i < request.count(); i++) {
      for (String setting : SECRET_SETTINGS) {
        if (request.is(i, setting)) {
          secrets.set(i + 1);
        }
      }
    }
  }
}
