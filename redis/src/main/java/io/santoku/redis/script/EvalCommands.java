package io.santoku.redis.script;

import static io.santoku.redis.command.Flag.ALLOW_BUSY;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SCRIPTING;

import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ScriptWatch.Kind;
import io.santoku.redis.command.Trait;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;
import java.util.Set;

/// `EVAL` and `SCRIPT`.
final class EvalCommands {
  static final List<Command> ALL =
      CommandTable.join(
          Invocations.declare(
              "EVAL",
              "script",
              "Runs a Lua script",
              (_, request) -> promisesNoWrites(request),
              EvalCommands::evaluate),
          Invocations.declare(
              "EVALSHA",
              "sha1",
              "Runs a script that the server has",
              (facts, request) -> facts.readOnlyScripts.contains(Invocations.nameAt(request, 1)),
              EvalCommands::evaluateByDigest),
          List.of(
              CommandTable.container(SCRIPTING, "SCRIPT", "Holds the commands about scripts."),
              CommandTable.help(SCRIPTING, "SCRIPT"),
              script("LOAD script", 3, "Keeps a script, and returns its digest.")
                  .flags(STALE)
                  .locking(Locking.DYNAMIC)
                  .traits(Trait.NO_DATA)
                  .writesHome()
                  .handledBy((call, arguments, reply) ->
                      reply.bulk(ScriptCache.of(call).load(arguments.slice(2)))),
              script("EXISTS sha1...", -3, "Says which of some scripts the server has.")
                  .locking(Locking.DYNAMIC)
                  .traits(Trait.NO_DATA)
                  .handledBy(EvalCommands::exists),
              script("FLUSH [ASYNC|SYNC]", -2, "Forgets every script.")
                  .locking(Locking.DYNAMIC)
                  .traits(Trait.NO_DATA)
                  .writesHome()
                  .handledBy(EvalCommands::flush),
              script("KILL", 2, "Stops the running script, unless it has written.")
                  .flags(ALLOW_BUSY)
                  .handledBy((call, _, reply) -> {
                    call.server().scriptWatch().longestRunning().kill(Kind.SCRIPT);
                    reply.ok();
                  }),
              script("DEBUG (YES|SYNC|NO)", 3, "Is accepted only with NO, as there is no debugger.")
                  .handledBy(EvalCommands::debug)));

  private static final int DIGEST_BYTES = 40;

  private EvalCommands() {}

  private static CommandBuilder script(String usage, int arity, String summary) {
    return SCRIPTING.command("SCRIPT|" + usage, summary).arity(arity).flags(NOSCRIPT);
  }

  private static boolean promisesNoWrites(Request request) {
    try {
      Set<ScriptFlag> flags = Shebang.flagsOf(request.address(1), request.length(1));
      return flags != null && flags.contains(ScriptFlag.NO_WRITES);
    } catch (ErrorReply willNotRun) {
      return true;
    }
  }

  private static void evaluate(Call call, Request arguments, boolean isReadOnly) {
    ScriptCache.of(call)
        .run(arguments, Invocations.checkKeyCount(arguments.integer(2), arguments), isReadOnly);
  }

  private static void evaluateByDigest(Call call, Request arguments, boolean isReadOnly) {
    ScriptCache scripts = ScriptCache.of(call);
    if (arguments.length(1) == DIGEST_BYTES) {
      int keyCount = Invocations.checkKeyCount(arguments.integer(2), arguments);
      String digest = Invocations.nameAt(arguments, 1);
      if (scripts.has(digest)) {
        scripts.run(digest, arguments, keyCount, isReadOnly);
        return;
      }
    }
    throw new ErrorReply("NOSCRIPT No matching script. Please use EVAL.");
  }

  private static void exists(Call call, Request arguments, Reply reply) {
    reply.array(arguments.count() - 2);
    for (int i = 2; i < arguments.count(); i++) {
      reply.flag(
          arguments.length(i) == DIGEST_BYTES
              && ScriptCache.of(call).has(Invocations.nameAt(arguments, i)));
    }
  }

  private static void flush(Call call, Request arguments, Reply reply) {
    if (!Invocations.hasFlushMode(arguments)) {
      throw new ErrorReply("ERR SCRIPT FLUSH only support SYNC|ASYNC option");
    }
    ScriptCache.of(call).flush();
    reply.ok();
  }

  private static void debug(Call call, Request arguments, Reply reply) {
    if (arguments.is(2, "yes") || arguments.is(2, "sync")) {
      throw new ErrorReply("ERR Santoku has no Lua debugger");
    } else if (!arguments.is(2, "no")) {
      throw new ErrorReply("ERR Use SCRIPT DEBUG YES/SYNC/NO");
    }
    reply.ok();
  }
}
