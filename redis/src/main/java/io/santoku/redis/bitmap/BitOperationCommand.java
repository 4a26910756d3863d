package io.santoku.redis.bitmap;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.BITMAP;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// `BITOP`. Shorter sources count as padded with zeros.
public final class BitOperationCommand {
  private static final int DESTINATION = 2;
  private static final int FIRST_SOURCE = 3;

  public static final List<Command> ALL =
      List.of(
          BITMAP
              .command(
                  "BITOP (AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE) destination key...",
                  "Combines strings bit by bit, and stores the result.")
              .arity(-4)
              .flags(WRITE, DENYOOM)
              .key(DESTINATION, KeyUse.OVERWRITE)
              .keys(FIRST_SOURCE, -1, 1, KeyUse.READ)
              .handledBy(BitOperationCommand::run));

  private BitOperationCommand() {}

  private static void run(Call call, Request arguments, Reply reply) {
    BitOperation operation = BitOperation.at(arguments, 1);
    operation.checkSourceCount(arguments.count() - FIRST_SOURCE);
    int length = 0;
    for (int i = FIRST_SOURCE; i < arguments.count(); i++) {
      length = Math.max(length, call.read(i).expecting(ValueType.STRING).value().length());
    }
    if (length > 0) {
      store(call, arguments, operation, length);
    } else {
      Entry destination = call.peek(DESTINATION);
      if (destination.exists()) {
        destination.delete(Cause.DEL);
      }
    }
    reply.integer(length);
  }

  private static void store(Call call, Request arguments, BitOperation operation, int length) {
    int padded = Math.ceilDiv(length, Long.BYTES) * Long.BYTES;
    Allocator allocator = call.server().network().allocator();
    try (var resultBuffer = new GrowableBuffer(allocator);
        var seenBuffer = new GrowableBuffer(allocator)) {
      long result = zeros(resultBuffer, padded);
      long seen = operation == BitOperation.ONE ? zeros(seenBuffer, padded) : 0;
      int last = arguments.count() - 1;
      for (int i = last; i >= FIRST_SOURCE; i--) {
        operation.fold(call.peek(i).value(), i == FIRST_SOURCE, i == last, result, seen, padded);
      }
      call.write(DESTINATION).setString(new Slice().wrap(result, length), NO_DEADLINE, Cause.SET);
    }
  }

  private static long zeros(GrowableBuffer buffer, int length) {
    long start = buffer.extend(length);
    Memory.zero(start, length);
    return start;
  }
}
