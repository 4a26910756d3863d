package io.santoku.redis.script;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.network.text.Glob;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.ScriptWatch;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.ArrayList;
import java.util.Arrays;

/// `FUNCTION LIST` and `FUNCTION STATS`.
final class FunctionReports {
  private static final String ENGINE = "LUA";

  private FunctionReports() {}

  static void list(Call call, Request arguments, Reply reply) {
    boolean withCode = false;
    Glob names = null;
    for (int i = 2; i < arguments.count(); i++) {
      if (!withCode && arguments.is(i, "withcode")) {
        withCode = true;
      } else if (names != null || !arguments.is(i, "libraryname")) {
        throw new ErrorReply("ERR Unknown argument " + arguments.excerpt(i));
      } else if (++i == arguments.count()) {
        throw new ErrorReply("ERR library name argument was not given");
      } else {
        names = Glob.ignoringCase(arguments.bytes(i));
      }
    }
    var listed = new ArrayList<Library>();
    for (Library library : Libraries.of(call).all()) {
      if (names == null
          || names.matches(library.name().getBytes(US_ASCII), library.name().length())) {
        listed.add(library);
      }
    }
    reply.array(listed.size());
    for (Library library : listed) {
      describe(library, withCode, reply);
    }
  }

  /// While the server is busy it runs on an event loop, which cannot load the libraries.
  static void statistics(Call call, Request arguments, Reply reply) {
    ScriptWatch watch = call.server().scriptWatch();
    ErrorReply busy = watch.busy();
    if (call.transaction().isDynamic()) {
      Libraries.of(call).all();
    } else if (busy != null && watch.runsScript()) {
      throw busy;
    }
    ScriptWatch.Running running = watch.longestRunning().runningFunction();
    reply.map(2);
    reply.bulk("running_script");
    if (running == null) {
      reply.nil();
    } else {
      reply.map(3);
      reply.field("name", running.name());
      reply.bulk("command");
      reply.array(running.command().size());
      running.command().forEach(reply::bulk);
      reply.field("duration_ms", running.millis());
    }
    reply.bulk("engines");
    reply.map(1);
    reply.bulk(ENGINE);
    reply.map(2);
    reply.field("libraries_count", call.server().scriptFacts().libraryCount);
    reply.field("functions_count", call.server().scriptFacts().functionCount);
  }

  private static void describe(Library library, boolean withCode, Reply reply) {
    reply.map(withCode ? 4 : 3);
    reply.field("library_name", library.name());
    reply.field("engine", ENGINE);
    reply.bulk("functions");
    reply.array(library.functions().size());
    for (Library.Member member : library.functions()) {
      reply.map(3);
      reply.field("name", member.program().name());
      reply.bulk("description");
      String description = member.description();
      if (description == null) {
        reply.nil();
      } else {
        reply.bulk(description);
      }
      reply.bulk("flags");
      reply.statusSet(
          Arrays.stream(ScriptFlag.values())
              .filter(member.program()::has)
              .map(ScriptFlag::label)
              .toList());
    }
    if (withCode) {
      reply.bulk("library_code");
      reply.bulk(library.source().text());
    }
  }
}
