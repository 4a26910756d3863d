package io.santoku.redis.hash;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.HASH;

import io.santoku.engine.HashValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.KeyUse;
import io.santoku.redis.data.Sums;
import io.santoku.redis.protocol.Decimals;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.text.ExtendedFloat;
import java.util.List;

/// Arithmetic on fields. A missing field counts as zero, and a deadline is kept.
final class FieldCounterCommands {
  static final List<Command> ALL =
      List.of(
          counter("HINCRBY key field increment", "Adds to an integer in a field.")
              .item(2)
              .handledBy(FieldCounterCommands::add),
          counter("HINCRBYFLOAT key field increment", "Adds to a floating-point number in a field.")
              .item(2)
              .handledBy(FieldCounterCommands::addFloat));

  private FieldCounterCommands() {}

  private static CommandBuilder counter(String usage, String summary) {
    return HASH.command(usage, summary)
        .arity(4)
        .flags(WRITE, DENYOOM, FAST)
        .key(1, KeyUse.READ_AND_UPDATE);
  }

  private static void add(Call call, Request arguments, Reply reply) {
    long increment = arguments.integer(3);
    HashValue hash = Hashes.write(call);
    Slice field = arguments.slice(2);
    boolean exists = hash.find(field);
    long updated = Sums.of(exists ? parseInteger(hash.value()) : 0, increment);
    hash.put(field, call.offHeap(updated), exists ? hash.deadline() : NO_DEADLINE, Cause.HINCRBY);
    reply.integer(updated);
  }

  private static void addFloat(Call call, Request arguments, Reply reply) {
    ExtendedFloat increment = Sums.parseFloat(arguments.slice(3), Sums.NOT_A_FLOAT);
    if (!increment.isFinite()) {
      throw new ErrorReply("ERR value is NaN or Infinity");
    }
    HashValue hash = Hashes.write(call);
    Slice field = arguments.slice(2);
    boolean exists = hash.find(field);
    ExtendedFloat current =
        exists
            ? Sums.parseFloat(hash.value(), "ERR hash value is not a float")
            : ExtendedFloat.ZERO;
    ExtendedFloat updated = Sums.of(current, increment);
    Slice text = call.offHeap(updated.format());
    hash.put(field, text, exists ? hash.deadline() : NO_DEADLINE, Cause.HINCRBYFLOAT);
    reply.bulk(text);
  }

  private static long parseInteger(Slice text) {
    if (!Decimals.isInteger(text.address(), text.length())) {
      throw new ErrorReply("ERR hash value is not an integer");
    }
    return Decimals.parse(text.address(), text.length());
  }
}
