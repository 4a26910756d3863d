package io.santoku.redis.script;

import static io.santoku.redis.command.Flag.ALLOW_BUSY;
import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.SCRIPTING;

import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ScriptWatch.Kind;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.rdb.Payloads;
import io.santoku.redis.rdb.RdbOutput;
import io.santoku.redis.rdb.UnsupportedValueException;
import io.santoku.redis.script.Libraries.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// `FCALL` and `FUNCTION`.
final class FunctionCommands {
  static final List<Command> ALL =
      CommandTable.join(
          Invocations.declare(
              "FCALL",
              "function",
              "Runs a function",
              (facts, request) -> facts.readOnlyFunctions.contains(Invocations.nameAt(request, 1)),
              FunctionCommands::invoke),
          List.of(
              CommandTable.container(SCRIPTING, "FUNCTION", "Holds the commands about functions."),
              CommandTable.help(SCRIPTING, "FUNCTION"),
              function("LOAD [REPLACE] function-code", -3, "Adds a library of functions.")
                  .flags(WRITE, DENYOOM)
                  .writesHome()
                  .handledBy(FunctionCommands::load),
              function("DELETE library-name", 3, "Deletes a library.")
                  .flags(WRITE)
                  .writesHome()
                  .handledBy(FunctionCommands::delete),
              function("FLUSH [ASYNC|SYNC]", -2, "Deletes every library.")
                  .flags(WRITE)
                  .writesHome()
                  .handledBy(FunctionCommands::flush),
              function(
                      "LIST [LIBRARYNAME library-name-pattern] [WITHCODE]",
                      -2,
                      "Describes the libraries.")
                  .handledBy(FunctionReports::list),
              function("STATS", 2, "Describes the running function, and counts them all.")
                  .flags(ALLOW_BUSY)
                  .handledBy(FunctionReports::statistics),
              function("DUMP", 2, "Returns the libraries in the form that RESTORE takes.")
                  .handledBy(FunctionCommands::dump),
              function(
                      "RESTORE serialized-value [FLUSH|APPEND|REPLACE]",
                      -3,
                      "Adds the libraries of a dump.")
                  .flags(WRITE, DENYOOM)
                  .writesHome()
                  .handledBy(FunctionCommands::restore),
              function("KILL", 2, "Stops the running function, unless it has written.")
                  .flags(ALLOW_BUSY)
                  .locking(Locking.NONE)
                  .handledBy((call, _, reply) -> {
                    call.server().scriptWatch().longestRunning().kill(Kind.FUNCTION);
                    reply.ok();
                  })));

  private FunctionCommands() {}

  private static CommandBuilder function(String usage, int arity, String summary) {
    return SCRIPTING
        .command("FUNCTION|" + usage, summary)
        .arity(arity)
        .flags(NOSCRIPT)
        .locking(Locking.DYNAMIC);
  }

  private static void invoke(Call call, Request arguments, boolean isReadOnly) {
    Libraries libraries = Libraries.of(call);
    Program function = libraries.function(Invocations.nameAt(arguments, 1));
    if (function == null) {
      throw new ErrorReply("ERR Function not found");
    }
    long keyCount = arguments.integer(2, "ERR Bad number of keys provided");
    libraries.run(function, arguments, Invocations.checkKeyCount(keyCount, arguments), isReadOnly);
  }

  private static void load(Call call, Request arguments, Reply reply) {
    int last = arguments.count() - 1;
    for (int i = 2; i < last; i++) {
      if (!arguments.is(i, "replace")) {
        throw new ErrorReply("ERR Unknown option given: " + arguments.excerpt(i));
      }
    }
    Slice code = arguments.slice(last);
    String name = Library.nameOf(code);
    Libraries.of(call).add(List.of(code), last > 2 ? Policy.REPLACE : Policy.APPEND, false);
    reply.bulk(name);
  }

  private static void delete(Call call, Request arguments, Reply reply) {
    if (!Libraries.of(call).delete(arguments.slice(2))) {
      throw new ErrorReply("ERR Library not found");
    }
    reply.ok();
  }

  private static void flush(Call call, Request arguments, Reply reply) {
    if (arguments.count() > 3) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    } else if (!Invocations.hasFlushMode(arguments)) {
      throw new ErrorReply("ERR FUNCTION FLUSH only supports SYNC|ASYNC option");
    }
    Libraries.of(call).flush();
    reply.ok();
  }

  private static void dump(Call call, Request arguments, Reply reply) {
    try (var output = new RdbOutput(call.workspace().allocator())) {
      Libraries.of(call).forEachCode(code -> Payloads.addLibrary(code, output));
      Payloads.endLibraries(output);
      reply.bulk(output.bytes());
    }
  }

  private static void restore(Call call, Request arguments, Reply reply) {
    Policy policy = policyOf(arguments);
    if (!Payloads.hasSoundFooter(arguments.slice(2))) {
      throw new ErrorReply("ERR DUMP payload version or checksum are wrong");
    }
    Allocator allocator = call.workspace().allocator();
    var sources = new ArrayList<Source>();
    try {
      Payloads.readLibraries(
          arguments.slice(2),
          call.server().scriptFacts().maxBytes,
          allocator,
          code -> {
            Library.nameOf(code);
            sources.add(new Source(allocator, code));
          });
      Libraries.of(call).add(sources.stream().map(Source::text).toList(), policy, true);
    } catch (MalformedDataException | UnsupportedValueException wrong) {
      throw new ErrorReply("ERR Bad data format: " + wrong.getMessage());
    } finally {
      sources.forEach(Source::close);
    }
    reply.ok();
  }

  private static Policy policyOf(Request arguments) {
    if (arguments.count() > 4) {
      throw ErrorReply.wrongSubcommandUse(arguments);
    }
    for (Policy policy : Policy.values()) {
      if (arguments.count() == 3
          ? policy == Policy.APPEND
          : arguments.is(3, policy.name().toLowerCase(Locale.ROOT))) {
        return policy;
      }
    }
    throw new ErrorReply(
        "ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.");
  }
}
