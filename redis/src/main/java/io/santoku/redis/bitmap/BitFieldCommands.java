package io.santoku.redis.bitmap;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.READONLY;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.BITMAP;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.redis.bitmap.FieldSteps.Action;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.List;

/// Integers of any width, at any place in a string.
public final class BitFieldCommands {
  public static final List<Command> ALL =
      List.of(
          BITMAP
              .command(
                  "BITFIELD key [GET encoding offset|SET encoding offset value"
                      + "|INCRBY encoding offset increment|OVERFLOW (WRAP|SAT|FAIL)]...",
                  "Reads, sets and increments integers inside a string.")
              .arity(-2)
              .flags(WRITE, DENYOOM)
              .key(1, KeyUse.READ_AND_UPDATE)
              .keyUseFrom(arguments ->
                  FieldSteps.onlyReads(arguments) ? KeyUse.READ : KeyUse.READ_AND_UPDATE)
              .handledBy((call, arguments, reply) -> run(call, arguments, reply, true)),
          BITMAP
              .command(
                  "BITFIELD_RO key [GET encoding offset]...", "Reads integers inside a string.")
              .arity(-2)
              .flags(READONLY, FAST)
              .key(1, KeyUse.READ)
              .handledBy((call, arguments, reply) -> run(call, arguments, reply, false)));

  private BitFieldCommands() {}

  private static void run(Call call, Request arguments, Reply reply, boolean mayWrite) {
    int stepCount = 0;
    long writtenEnd = 0;
    for (FieldSteps step = FieldSteps.start(call); step.advance(call, arguments); stepCount++) {
      if (step.action() != Action.GET) {
        writtenEnd = Math.max(writtenEnd, step.offset() + step.width());
      }
    }
    if (writtenEnd > 0 && !mayWrite) {
      throw new ErrorReply("ERR BITFIELD_RO only supports the GET subcommand");
    }
    Entry entry = (writtenEnd > 0 ? call.write(1) : call.read(1)).expecting(ValueType.STRING);
    if (writtenEnd > (long) Entry.MAX_STRING_BYTES * Byte.SIZE) {
      throw new ErrorReply("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
    }
    runSteps(call, arguments, entry, stepCount, writtenEnd, reply);
  }

  private static void runSteps(
      Call call, Request arguments, Entry entry, int stepCount, long writtenEnd, Reply reply) {
    // So that a lack of memory stops every step or none, the string grows first.
    boolean grows = writtenEnd > Bits.bitLength(entry.value());
    if (grows && stepCount > 1) {
      FieldWriter.of(call).write(entry, writtenEnd - 1, 1, 0, Cause.NONE);
    }
    if (stepCount == 0) {
      reply.array(0);
    }
    boolean announced = false;
    FieldSteps step = FieldSteps.start(call);
    for (int i = 0; step.advance(call, arguments); i++) {
      long current = step.read(entry.value());
      boolean fails = step.fails(current);
      long result = fails ? current : step.result(current);
      // As in Redis, growing is an event only if some write succeeds.
      boolean isEvent = result != current || (grows && !fails && step.action() != Action.GET);
      if (isEvent || step.lengthens(entry.value())) {
        Cause cause = isEvent && !announced ? Cause.SETBIT : Cause.NONE;
        FieldWriter.of(call).write(entry, step.offset(), step.width(), result, cause);
        announced |= isEvent;
      }
      // Only now, as the first write is the one that may have to copy the string.
      if (i == 0) {
        reply.array(stepCount);
      }
      if (fails) {
        reply.nil();
      } else {
        reply.integer(step.action() == Action.INCRBY ? result : current);
      }
    }
  }
}
