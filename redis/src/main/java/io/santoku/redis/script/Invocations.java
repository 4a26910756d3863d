package io.santoku.redis.script;

import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.NO_MANDATORY_KEYS;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.SKIP_MONITOR;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SCRIPTING;

import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ScriptFacts;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;

/// What `EVAL`, `FCALL` and their kin share: each names a program, its keys and its arguments.
final class Invocations {
  interface Runner {
    void run(Call call, Request arguments, boolean isReadOnly);
  }

  private static final String REST = " numkeys [key...] [arg...]";

  private Invocations() {}

  /// Declares a command and its `_RO` form. `promisesNoWrites` is asked on an event loop.
  static List<Command> declare(
      String name,
      String program,
      String summary,
      BiPredicate<ScriptFacts, Request> promisesNoWrites,
      Runner runner) {
    return List.of(
        invocation(name + " " + program, summary + ".", KeyUse.READ_AND_UPDATE)
            .replicatedUnless(
                (server, request) -> promisesNoWrites.test(server.scriptFacts(), request))
            .handledBy((call, arguments, _) -> runner.run(call, arguments, false)),
        invocation(name + "_RO " + program, summary + ", which may not write.", KeyUse.READ)
            .flags(READONLY)
            .handledBy((call, arguments, _) -> runner.run(call, arguments, true)));
  }

  static int checkKeyCount(long count, Request arguments) {
    if (count > arguments.count() - 3) {
      throw new ErrorReply("ERR Number of keys can't be greater than number of args");
    } else if (count < 0) {
      throw new ErrorReply("ERR Number of keys can't be negative");
    }
    return (int) count;
  }

  /// A digest or a function's name, neither of which has a case.
  static String nameAt(Request arguments, int index) {
    return arguments.text(index).toLowerCase(Locale.ROOT);
  }

  /// Checks the end of `SCRIPT FLUSH` or `FUNCTION FLUSH`. The modes do not differ.
  static boolean hasFlushMode(Request arguments) {
    return arguments.count() == 2
        || (arguments.count() == 3 && (arguments.is(2, "sync") || arguments.is(2, "async")));
  }

  private static CommandBuilder invocation(String usage, String summary, KeyUse use) {
    return SCRIPTING
        .command(usage + REST, summary)
        .arity(-3)
        .flags(NOSCRIPT, STALE, SKIP_MONITOR, NO_MANDATORY_KEYS)
        .countedKeys(2, 1, use)
        .locking(Locking.DYNAMIC);
  }
}
