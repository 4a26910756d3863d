package io.santoku.redis.stream;

import io.santoku.engine.stream.References;
import io.santoku.redis.command.Counts;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import org.jspecify.annotations.Nullable;

/// The options of `XDELEX` and `XACKDEL`.
final class DeleteOptions {
  private static final String BAD_COUNT = "ERR Number of IDs must be a positive integer";

  private @Nullable References references;
  private int firstId;
  private int idCount;

  DeleteOptions parse(Request arguments, int first) {
    references = null;
    idCount = 0;
    for (int i = first; i < arguments.count(); i++) {
      References named = references == null ? TrimOptions.referencesAt(arguments, i) : null;
      if (named != null) {
        references = named;
      } else if (arguments.isFollowed(i, "ids")) {
        parseCount(arguments, i + 1);
        i += 1 + idCount;
      } else {
        throw ErrorReply.syntax();
      }
    }
    if (idCount == 0) {
      throw new ErrorReply("ERR IDS option is required");
    }
    return this;
  }

  References references() {
    return references == null ? References.KEEP : references;
  }

  int firstId() {
    return firstId;
  }

  int idCount() {
    return idCount;
  }

  private void parseCount(Request arguments, int index) {
    long count = Counts.atLeast(1, arguments, index, BAD_COUNT);
    firstId = index + 1;
    if (count > arguments.count() - firstId) {
      throw new ErrorReply("ERR The `numids` parameter must match the number of arguments");
    }
    idCount = (int) count;
  }
}
