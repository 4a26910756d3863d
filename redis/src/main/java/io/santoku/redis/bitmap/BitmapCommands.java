package io.santoku.redis.bitmap;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.BITMAP;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.Counts;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Setting, reading, counting and finding bits.
public final class BitmapCommands {
  public static final List<Command> ALL =
      List.of(
          BITMAP
              .command("SETBIT key offset value", "Sets or clears a bit, and returns what it was.")
              .arity(4)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.READ_AND_UPDATE)
              .handledBy(BitmapCommands::set),
          BITMAP
              .command("GETBIT key offset", "Returns a bit.")
              .arity(3)
              .flags(READONLY, FAST)
              .key(1, KeyUse.READ)
              .handledBy(BitmapCommands::get),
          BITMAP
              .command("BITCOUNT key [start end [BYTE|BIT]]", "Counts the bits that are set.")
              .arity(-2)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy((call, arguments, reply) -> reply.integer(count(call, arguments))),
          BITMAP
              .command(
                  "BITPOS key bit [start [end [BYTE|BIT]]]", "Finds the first set or clear bit.")
              .arity(-3)
              .flags(READONLY)
              .key(1, KeyUse.READ)
              .handledBy((call, arguments, reply) -> reply.integer(find(call, arguments))));

  private static final String NOT_A_BIT = "ERR bit is not an integer or out of range";

  private BitmapCommands() {}

  private static void set(Call call, Request arguments, Reply reply) {
    long offset = BitOffsets.at(call, arguments, 2);
    long bit = Counts.between(0, 1, arguments, 3, NOT_A_BIT);
    Entry entry = call.write(1).expecting(ValueType.STRING);
    long old = Bits.field(entry.value(), offset, 1);
    if (old != bit || offset >= Bits.bitLength(entry.value())) {
      FieldWriter.of(call).write(entry, offset, 1, bit, Cause.SETBIT);
    }
    reply.integer(old);
  }

  private static void get(Call call, Request arguments, Reply reply) {
    long offset = BitOffsets.at(call, arguments, 2);
    reply.integer(Bits.field(call.read(1).expecting(ValueType.STRING).value(), offset, 1));
  }

  private static long count(Call call, Request arguments) {
    if (arguments.count() == 3 || arguments.count() > 5) {
      throw ErrorReply.syntax();
    }
    long start = arguments.count() > 2 ? arguments.integer(2) : 0;
    long last = arguments.count() > 3 ? arguments.integer(3) : -1;
    int unit = unitAt(arguments, 4);
    Slice bytes = call.read(1).expecting(ValueType.STRING).value();
    long first = firstBit(bytes, start, unit);
    long end = endBit(bytes, last, unit);
    return first >= end || (start < 0 && start > last) ? 0 : Bits.count(bytes, first, end);
  }

  private static long find(Call call, Request arguments) {
    long bit = arguments.integer(2);
    if (bit != 0 && bit != 1) {
      throw new ErrorReply("ERR The bit argument must be 1 or 0.");
    }
    if (arguments.count() > 6) {
      throw ErrorReply.syntax();
    }
    long start = arguments.count() > 3 ? arguments.integer(3) : 0;
    int unit = unitAt(arguments, 5);
    boolean hasEnd = arguments.count() > 4;
    long last = hasEnd ? arguments.integer(4) : -1;
    Entry entry = call.read(1).expecting(ValueType.STRING);
    if (!entry.exists()) {
      return bit == 0 ? 0 : Bits.NOT_FOUND;
    }
    long first = firstBit(entry.value(), start, unit);
    long end = endBit(entry.value(), last, unit);
    // Unless the range has an end, the zeros that follow the string count.
    return first >= end
        ? Bits.NOT_FOUND
        : Bits.find(entry.value(), bit == 1, first, hasEnd ? end : end + 1);
  }

  /// How many bits a position in the range stands for.
  private static int unitAt(Request arguments, int index) {
    if (index >= arguments.count() || arguments.is(index, "byte")) {
      return Byte.SIZE;
    }
    if (arguments.is(index, "bit")) {
      return 1;
    }
    throw ErrorReply.syntax();
  }

  private static long firstBit(Slice bytes, long start, int unit) {
    long units = Bits.bitLength(bytes) / unit;
    return Math.clamp(start < 0 ? start + units : start, 0, units) * unit;
  }

  /// As in Redis, a range that ends before the string still takes in its first unit.
  private static long endBit(Slice bytes, long last, int unit) {
    long units = Bits.bitLength(bytes) / unit;
    return (Math.min(Math.max(last < 0 ? last + units : last, 0), units - 1) + 1) * unit;
  }
}
