package io.santoku.redis.dump;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// What follows the timeout of `MIGRATE`.
final class MigrateOptions {
  static final int KEY = 3;

  private static final int FIRST = 6;

  boolean copies;
  boolean replaces;

  /// The arguments of `AUTH` start here, and the keys there.
  int firstCredential;

  int credentialCount;
  int firstKey = KEY;
  int lastKey = KEY;

  MigrateOptions(Request arguments) {
    for (int i = FIRST; i < arguments.count() && firstKey == KEY; i++) {
      int credentials = credentialsAfter(arguments, i);
      if (arguments.is(i, "copy")) {
        copies = true;
      } else if (arguments.is(i, "replace")) {
        replaces = true;
      } else if (credentials > 0 && i + credentials < arguments.count()) {
        firstCredential = i + 1;
        credentialCount = credentials;
        i += credentials;
      } else if (!arguments.is(i, "keys")) {
        throw ErrorReply.syntax();
      } else if (arguments.length(KEY) > 0) {
        throw new ErrorReply(
            "ERR When using MIGRATE KEYS option, the key argument must be set to the empty string");
      } else {
        firstKey = i + 1;
        lastKey = arguments.count() - 1;
      }
    }
  }

  /// The index of the option `KEYS`, or zero.
  static int findKeys(Request arguments) {
    for (int i = FIRST; i < arguments.count(); i += 1 + credentialsAfter(arguments, i)) {
      if (arguments.is(i, "keys")) {
        return i;
      }
    }
    return 0;
  }

  private static int credentialsAfter(Request arguments, int index) {
    if (arguments.is(index, "auth2")) {
      return 2;
    }
    return arguments.is(index, "auth") ? 1 : 0;
  }
}
