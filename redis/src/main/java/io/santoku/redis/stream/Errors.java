package io.santoku.redis.stream;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// The refusals that several commands on streams share.
final class Errors {
  private static final int MAX_QUOTED_BYTES = 64 << 10;

  private Errors() {}

  static ErrorReply noKey() {
    return new ErrorReply("ERR no such key");
  }

  /// For a subcommand, whose key and group come next.
  static ErrorReply noGroup(Request arguments) {
    return new ErrorReply(
        "NOGROUP No such consumer group '%s' for key name '%s'"
            .formatted(quote(arguments, 3), quote(arguments, 2)));
  }

  static ErrorReply noKeyOrGroup(Request arguments, int keyIndex, int groupIndex, String where) {
    return new ErrorReply(
        "NOGROUP No such key '%s' or consumer group '%s'%s"
            .formatted(quote(arguments, keyIndex), quote(arguments, groupIndex), where));
  }

  /// For an option that Redis has, and Valkey lacks.
  static ErrorReply unsupported(String option) {
    return new ErrorReply("ERR " + option + " is not supported");
  }

  static String quote(Request arguments, int index) {
    return arguments.excerpt(index, MAX_QUOTED_BYTES);
  }
}
