package io.santoku.console.keys;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Sha256;
import io.santoku.redis.client.Answer;
import java.util.HexFormat;

/// Stands for a value that a client has seen, so that an edit can be refused if it has changed.
final class Digest {
  private Digest() {}

  static String of(Answer value) {
    return HexFormat.of().formatHex(Sha256.of(value.bytes()));
  }

  /// It refuses the request unless the value is the one that was seen.
  static void require(String seen, Answer value, String what) {
    if (value.isNil() || !of(value).equals(seen)) {
      throw outdated(what);
    }
  }

  static ApiError outdated(String what) {
    return ApiError.conflict(what + " since it was read. Refresh, and try again");
  }
}
