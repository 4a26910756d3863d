package io.santoku.redis.data;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.GENERIC;

import io.santoku.engine.Entry;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.Decimals;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import java.util.List;

/// Looking at how a key is stored and used, without using it.
public final class ObjectCommands {
  public static final List<Command> ALL =
      List.of(
          CommandTable.container(GENERIC, "OBJECT", "Holds the commands that inspect a key."),
          CommandTable.help(GENERIC, "OBJECT"),
          inspector(
              "ENCODING",
              "Returns the encoding that Redis would give a value.",
              ObjectCommands::encoding),
          inspector(
              "REFCOUNT", "Returns 1, as no value is shared.", (_, _, reply) -> reply.integer(1)),
          inspector(
              "IDLETIME",
              "Returns the seconds since a key was last used.",
              ObjectCommands::idleTime),
          inspector(
              "FREQ", "Returns the logarithmic count of a key's uses.", ObjectCommands::frequency));

  private static final int MAX_EMBEDDED_BYTES = 44;
  private static final String POLICY_NOTE =
      " Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust.";

  private interface Inspection {
    void answer(Call call, Entry entry, Reply reply);
  }

  private ObjectCommands() {}

  private static Command inspector(String name, String summary, Inspection inspection) {
    return GENERIC
        .command("OBJECT|" + name + " key", summary)
        .arity(3)
        .flags(READONLY)
        .key(2, KeyUse.INSPECT)
        .handledBy((call, _, reply) -> inspect(call, reply, inspection));
  }

  private static void inspect(Call call, Reply reply, Inspection inspection) {
    Entry entry = call.inspect(2);
    if (entry.exists()) {
      inspection.answer(call, entry, reply);
    } else {
      reply.nil();
    }
  }

  private static void encoding(Call call, Entry entry, Reply reply) {
    Slice value = entry.value();
    if (Decimals.isInteger(value.address(), value.length())) {
      reply.bulk("int");
    } else {
      reply.bulk(value.length() <= MAX_EMBEDDED_BYTES ? "embstr" : "raw");
    }
  }

  private static void idleTime(Call call, Entry entry, Reply reply) {
    if (tracksFrequency(call)) {
      throw new ErrorReply(
          "ERR An LFU maxmemory policy is selected, idle time not tracked." + POLICY_NOTE);
    }
    reply.integer(entry.idleSeconds());
  }

  private static void frequency(Call call, Entry entry, Reply reply) {
    if (!tracksFrequency(call)) {
      throw new ErrorReply(
          "ERR An LFU maxmemory policy is not selected, access frequency not tracked."
              + POLICY_NOTE);
    }
    reply.integer(entry.frequency());
  }

  private static boolean tracksFrequency(Call call) {
    return call.server().store().memoryPolicy().eviction().tracksFrequency();
  }
}
