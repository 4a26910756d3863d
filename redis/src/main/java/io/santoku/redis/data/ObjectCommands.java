package io.santoku.redis.data;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.GENERIC;

import io.santoku.engine.Entry;
import io.santoku.engine.HashValue;
import io.santoku.engine.ListValue;
import io.santoku.engine.SetValue;
import io.santoku.engine.SortedSetValue;
import io.santoku.engine.Transaction;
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
    Transaction transaction = call.transaction();
    reply.bulk(
        switch (entry.type()) {
          case STRING -> encodingOf(entry.value());
          case LIST -> new ListValue(transaction).open(entry).isPacked() ? "listpack" : "quicklist";
          case SET -> encodingOf(new SetValue(transaction).open(entry));
          case SORTED_SET ->
              new SortedSetValue(transaction).open(entry).isPacked() ? "listpack" : "skiplist";
          case HASH -> encodingOf(new HashValue(transaction).open(entry));
          case STREAM -> "stream";
        });
  }

  private static String encodingOf(Slice string) {
    if (isInteger(string)) {
      return "int";
    }
    return string.length() <= MAX_EMBEDDED_BYTES ? "embstr" : "raw";
  }

  private static String encodingOf(SetValue set) {
    if (!set.isPacked()) {
      return "hashtable";
    }
    for (boolean more = set.first(); more; more = set.next()) {
      if (!isInteger(set.name())) {
        return "listpack";
      }
    }
    return "intset";
  }

  private static String encodingOf(HashValue hash) {
    if (!hash.isPacked()) {
      return "hashtable";
    }
    return hash.hasDeadlines() ? "listpackex" : "listpack";
  }

  private static boolean isInteger(Slice text) {
    return Decimals.isInteger(text.address(), text.length());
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
    return call.server()
        .store()
        .memoryPolicy()
        .evictionOf(call.client().database)
        .tracksFrequency();
  }
}
