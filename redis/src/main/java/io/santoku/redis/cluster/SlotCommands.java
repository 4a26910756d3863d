package io.santoku.redis.cluster;

import static io.santoku.redis.cluster.ClusterFamily.cluster;
import static io.santoku.redis.cluster.ClusterFamily.subcommand;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.STALE;

import io.santoku.engine.shard.Slots;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Locking;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// The slot of a key, and the keys of a slot.
final class SlotCommands {
  static final List<Command> ALL =
      List.of(
          subcommand("KEYSLOT key", "Returns a key's slot.", 3, LOADING, STALE)
              .handledBy((call, arguments, reply) -> {
                cluster(call);
                reply.integer(Slots.of(arguments.address(2), arguments.length(2)));
              }),
          subcommand(
                  "COUNTKEYSINSLOT slot", "Counts a slot's keys, by scanning its shard.", 3, STALE)
              .slotFrom(SlotCommands::slotIn)
              .locking(Locking.STEPS)
              .handledBy(SlotCommands::count),
          subcommand("GETKEYSINSLOT slot count", "Lists some of a slot's keys.", 4, STALE)
              .slotFrom(SlotCommands::slotIn)
              .locking(Locking.STEPS)
              .handledBy(SlotCommands::list));

  private SlotCommands() {}

  private static int slotIn(Request arguments) {
    return arguments.isInteger(2) && isSlot(arguments.integer(2))
        ? (int) arguments.integer(2)
        : Slots.NONE;
  }

  private static void count(Call call, Request arguments, Reply reply) {
    cluster(call);
    if (!isSlot(arguments.integer(2))) {
      throw new ErrorReply("ERR Invalid slot");
    }
    call.continueWith(SlotScan.counting(slotIn(arguments)));
  }

  private static void list(Call call, Request arguments, Reply reply) {
    cluster(call);
    long slot = arguments.integer(2);
    long limit = arguments.integer(3);
    if (!isSlot(slot) || limit < 0) {
      throw new ErrorReply("ERR Invalid slot or number of keys");
    }
    call.continueWith(SlotScan.listing((int) slot, limit, call));
  }

  private static boolean isSlot(long number) {
    return number >= 0 && number < Slots.COUNT;
  }
}
