package io.santoku.console.keys;

import io.santoku.console.api.ApiError;
import io.santoku.console.api.Bytes;
import io.santoku.console.api.Commands;
import io.santoku.console.api.Replies;
import io.santoku.redis.client.Answer;
import java.util.ArrayList;
import java.util.List;

/// Writes to a key only if it is still as a check has just found it.
final class Transaction {
  private static final int MAX_ATTEMPTS = 20;

  private Transaction() {}

  /// Returns the replies to the writes.
  ///
  /// @param check reads the key, and refuses the request if the writes must not run
  static List<Answer> run(
      Commands commands, Bytes key, Runnable check, List<? extends List<?>> writes) {
    var queued = new ArrayList<List<?>>(writes);
    queued.add(List.of("EXEC"));
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      commands.run("WATCH", key);
      check.run();
      // By itself: were it refused in a pipeline, the writes would run unguarded.
      commands.run("MULTI");
      Answer outcome = commands.runAll(queued).getLast();
      if (!outcome.isNil()) {
        return outcome.items().stream().map(Replies::accepted).toList();
      }
    }
    throw ApiError.conflict("Others write to the key too often. Nothing was changed");
  }
}
