package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.engine.Entry;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.stats.ProcessUsage;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.router.Census;
import io.santoku.redis.router.DataFigures;
import java.util.LinkedHashMap;
import java.util.List;

/// `MEMORY`: where the memory goes.
final class MemoryCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(SERVER, "MEMORY", "Holds the commands about memory."),
          CommandTable.help(SERVER, "MEMORY"),
          SERVER
              .command(
                  "MEMORY|USAGE key [SAMPLES count]",
                  "Returns the bytes that a key and its value take.")
              .arity(-3)
              .flags(READONLY)
              .key(2, KeyUse.INSPECT)
              .handledBy(MemoryCommands::usage),
          memory("STATS", "Returns figures about memory.").handledBy(MemoryCommands::stats),
          memory("DOCTOR", "Describes any waste of memory.").handledBy(MemoryCommands::doctor),
          memory("MALLOC-STATS", "Describes the allocators.").handledBy(MemoryCommands::allocators),
          memory("PURGE", "Gives free pages back to the system now.")
              .handledBy(MemoryCommands::purge));

  /// Less than this is not worth an operator's attention.
  private static final long NOTABLE_BYTES = 16 << 20;

  private MemoryCommands() {}

  private static CommandBuilder memory(String name, String summary) {
    return SERVER.command("MEMORY|" + name, summary).arity(2);
  }

  private static void usage(Call call, Request arguments, Reply reply) {
    for (int i = 3; i < arguments.count(); i += 2) {
      if (!arguments.isFollowed(i, "samples") || arguments.integer(i + 1) < 0) {
        throw ErrorReply.syntax();
      }
    }
    Entry entry = call.inspect(2);
    if (entry.exists()) {
      reply.integer(entry.footprintBytes());
    } else {
      reply.nil();
    }
  }

  private static void stats(Call call, Request arguments, Reply reply) {
    Census.take(
        call,
        figures -> replyStats(call.server(), figures, reply),
        reason -> {
          throw Census.refusal("'memory|stats'", reason);
        });
  }

  /// Under Redis's names. As in `INFO`, a field with no meaning here is left out.
  private static void replyStats(ServerState server, DataFigures figures, Reply reply) {
    Allocator allocator = server.engine().allocator();
    long data = figures.usedBytes();
    long peak = figures.peakBytes();
    long clients = server.network().allocator().allocatedBytes();
    long keys = figures.keys();
    long allocated = allocator.allocatedBytes();
    long active = allocator.activeBytes();
    long resident = allocator.residentBytes();
    var fields = new LinkedHashMap<String, Number>();
    fields.put("peak.allocated", peak);
    fields.put("total.allocated", data);
    fields.put("clients.normal", clients);
    fields.put("overhead.total", clients);
    fields.put("keys.count", keys);
    fields.put("keys.bytes-per-key", keys == 0 ? 0 : data / keys);
    fields.put("dataset.bytes", data);
    fields.put("dataset.percentage", 100 * ratio(data, data + clients));
    fields.put("peak.percentage", 100 * ratio(data, peak));
    fields.put("allocator.allocated", allocated);
    fields.put("allocator.active", active);
    fields.put("allocator.resident", resident);
    fields.put("allocator-fragmentation.ratio", ratio(active, allocated));
    fields.put("allocator-fragmentation.bytes", active - allocated);
    fields.put("allocator-rss.ratio", ratio(resident, active));
    fields.put("allocator-rss.bytes", resident - active);
    ProcessUsage.read()
        .ifPresent(usage -> {
          fields.put("rss-overhead.ratio", ratio(usage.residentBytes(), resident));
          fields.put("rss-overhead.bytes", usage.residentBytes() - resident);
          long held = InfoReport.heldBytes(server);
          fields.put("fragmentation", ratio(usage.residentBytes(), held));
          fields.put("fragmentation.bytes", usage.residentBytes() - held);
        });
    reply.map(fields.size());
    fields.forEach((name, value) -> {
      reply.bulk(name);
      if (value instanceof Double fraction) {
        reply.measure(fraction);
      } else {
        reply.integer(value.longValue());
      }
    });
  }

  private static void doctor(Call call, Request arguments, Reply reply) {
    Allocator allocator = call.server().engine().allocator();
    long notable = Math.max(NOTABLE_BYTES, call.server().store().usedBytes() / 10);
    var findings = new LinkedHashMap<String, Long>();
    findings.put(
        "lie between records in sparse slabs. Compaction frees them in the background.",
        allocator.reclaimableBytes());
    findings.put(
        "are free, and go back to the system within seconds, or at once with MEMORY PURGE.",
        allocator.residentBytes() - allocator.activeBytes());
    findings.put(
        "are in clients' buffers. CLIENT LIST shows whose, under qbuf and omem.",
        call.server().network().allocator().allocatedBytes());
    var text = new StringBuilder();
    findings.forEach((finding, bytes) -> {
      if (bytes > notable) {
        text.append(bytes >> 20).append(" MB ").append(finding).append('\n');
      }
    });
    reply.verbatim(text.isEmpty() ? "No notable amount of memory is wasted.\n" : text.toString());
  }

  private static void allocators(Call call, Request arguments, Reply reply) {
    reply.verbatim(
        describe("data", call.server().engine().allocator())
            + describe("clients", call.server().network().allocator()));
  }

  private static String describe(String name, Allocator allocator) {
    return (name + ": allocated=" + allocator.allocatedBytes())
        + (" active=" + allocator.activeBytes())
        + (" resident=" + allocator.residentBytes())
        + (" reclaimable=" + allocator.reclaimableBytes() + "\n");
  }

  private static void purge(Call call, Request arguments, Reply reply) {
    for (Allocator allocator :
        List.of(call.server().engine().allocator(), call.server().network().allocator())) {
      // A page is idle once it has been free through two ageings.
      allocator.ageFreePages();
      allocator.ageFreePages();
      while (allocator.discardIdlePages()) {}
    }
    reply.ok();
  }

  private static double ratio(long numerator, long denominator) {
    return denominator == 0 ? 1 : (double) numerator / denominator;
  }
}
