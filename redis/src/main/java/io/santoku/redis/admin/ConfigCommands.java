package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.network.LoopLoad;
import io.santoku.network.text.Glob;
import io.santoku.redis.command.Awaited;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.Configuration;
import io.santoku.redis.command.Locking;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// `CONFIG`: reading and changing settings while the server runs.
public final class ConfigCommands {
  public static final List<Command> ALL =
      List.of(
          CommandTable.container(SERVER, "CONFIG", "Holds the commands about settings."),
          CommandTable.help(SERVER, "CONFIG"),
          config("GET parameter...", -3, "Returns the settings that match any of the patterns.")
              .handledBy(ConfigCommands::get),
          config("SET (parameter value)...", -4, "Changes all of the settings, or none.")
              .changesUsers(request -> passwordIn(request) != 0)
              .handledBy(ConfigCommands::set),
          config("REWRITE", 2, "Writes the current settings into the configuration file.")
              .locking(Locking.DYNAMIC) // So that no event loop waits for the disk.
              .handledBy(ConfigCommands::rewrite),
          config("RESETSTAT", 2, "Resets the counters that INFO shows.")
              .handledBy(ConfigCommands::resetCounters));

  private ConfigCommands() {}

  private static CommandBuilder config(String usage, int arity, String summary) {
    return SERVER
        .command("CONFIG|" + usage, summary)
        .arity(arity)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE);
  }

  private static void get(Call call, Request arguments, Reply reply) {
    Configuration configuration = call.server().host().configuration();
    Map<String, String> values = configuration.values();
    // By setting; as in Redis, one that is named exactly is echoed in the client's own spelling.
    var spellings = new LinkedHashMap<String, String>();
    for (int i = 2; i < arguments.count(); i++) {
      String asked = arguments.excerpt(i);
      if (values.containsKey(asked.toLowerCase(Locale.ROOT))) {
        spellings.putIfAbsent(asked.toLowerCase(Locale.ROOT), asked);
        continue;
      }
      Glob pattern = Glob.ignoringCase(arguments.bytes(i));
      for (String name : values.keySet()) {
        if (pattern.matches(name.getBytes(ISO_8859_1), name.length())
            && configuration.isListed(name)) {
          spellings.putIfAbsent(name, name);
        }
      }
    }
    reply.map(spellings.size());
    spellings.forEach((name, spelling) -> reply.field(spelling, values.getOrDefault(name, "")));
  }

  private static void set(Call call, Request arguments, Reply reply) {
    if (arguments.count() % 2 != 0) {
      throw ErrorReply.syntax();
    }
    var changes = new ArrayList<Map.Entry<String, String>>();
    for (int i = 2; i < arguments.count(); i += 2) {
      changes.add(Map.entry(arguments.text(i), arguments.text(i + 1)));
    }
    int password = call.server().store().isReplicated() ? passwordIn(arguments) : 0;
    if (password == 0) {
      apply(call, changes);
    } else if (changes.size() > 1 && call.server().isInCluster()) {
      throw new ErrorReply(
          "ERR In a cluster requirepass must be set by itself, as it holds for every node and other settings for one");
    } else {
      call.server()
          .access()
          .changeUsers(
              call,
              () -> {
                apply(call, changes);
                // The setting may be as it was, while the password came from another node.
                call.server().network().users().setDefaultPassword(arguments.bytes(password));
              });
    }
    if (call.transaction().isRunning()
        || changes.stream().noneMatch(change -> change.getKey().equalsIgnoreCase("appendonly"))) {
      reply.ok();
    } else {
      // From this reply on, writes are safe; that takes a snapshot first.
      call.await(
          Awaited.thenOk(
              call.server().durability().settled(),
              "ERR The log cannot start, and writes are refused until it does or appendonly is set to no: "));
    }
  }

  private static void apply(Call call, List<Map.Entry<String, String>> changes) {
    try {
      call.server().host().configuration().set(changes);
    } catch (Configuration.RefusedException refused) {
      throw new ErrorReply("ERR " + refused.getMessage());
    }
  }

  /// The index of the value that a `CONFIG SET` gives `requirepass`, or zero.
  private static int passwordIn(Request arguments) {
    for (int i = 2; i + 1 < arguments.count(); i += 2) {
      if (arguments.is(i, "requirepass")) {
        return i + 1;
      }
    }
    return 0;
  }

  private static void rewrite(Call call, Request arguments, Reply reply) {
    try {
      call.server().host().configuration().rewrite(call.server().access());
    } catch (Configuration.RefusedException refused) {
      throw new ErrorReply("ERR " + refused.getMessage());
    }
    reply.ok();
  }

  private static void resetCounters(Call call, Request arguments, Reply reply) {
    call.server().everyStore().get().forEach(each -> each.store().counters().reset());
    call.server().network().counters().reset();
    call.server().network().loads().forEach(LoopLoad::resetPeaks);
    call.server().statistics().reset();
    reply.ok();
  }
}
