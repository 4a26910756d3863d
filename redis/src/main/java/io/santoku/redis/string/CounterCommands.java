package io.santoku.redis.string;

import static io.santoku.redis.command.Flag.DENYOOM;
import static io.santoku.redis.command.Flag.FAST;
import static io.santoku.redis.command.Flag.WRITE;
import static io.santoku.redis.command.Group.STRING;

import io.santoku.engine.Entry;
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

/// Arithmetic on strings. A missing key counts as zero, and a deadline is kept.
public final class CounterCommands {
  public static final List<Command> ALL =
      List.of(
          counter("INCR key", 2, "Adds one to an integer.")
              .handledBy((call, _, reply) -> add(call, 1, reply)),
          counter("DECR key", 2, "Subtracts one from an integer.")
              .handledBy((call, _, reply) -> add(call, -1, reply)),
          counter("INCRBY key increment", 3, "Adds to an integer.")
              .handledBy((call, arguments, reply) -> add(call, arguments.integer(2), reply)),
          counter("DECRBY key decrement", 3, "Subtracts from an integer.")
              .handledBy(CounterCommands::subtract),
          counter("INCRBYFLOAT key increment", 3, "Adds to a floating-point number.")
              .handledBy(CounterCommands::addFloat),
          BoundedIncrement.COMMAND);

  private CounterCommands() {}

  static long integerIn(Entry counter) {
    Slice text = counter.value();
    return counter.exists() ? Decimals.parse(text.address(), text.length()) : 0;
  }

  static ExtendedFloat floatIn(Entry counter) {
    return counter.exists()
        ? Sums.parseFloat(counter.value(), Sums.NOT_A_FLOAT)
        : ExtendedFloat.ZERO;
  }

  private static CommandBuilder counter(String usage, int arity, String summary) {
    return STRING
        .command(usage, summary)
        .arity(arity)
        .flags(WRITE, DENYOOM, FAST)
        .key(1, KeyUse.READ_AND_UPDATE);
  }

  private static void subtract(Call call, Request arguments, Reply reply) {
    long decrement = arguments.integer(2);
    if (decrement == Long.MIN_VALUE) {
      throw new ErrorReply("ERR decrement would overflow");
    }
    add(call, -decrement, reply);
  }

  private static void add(Call call, long increment, Reply reply) {
    Entry counter = Strings.write(call, 1);
    long updated = Sums.of(integerIn(counter), increment);
    counter.updateString(call.offHeap(updated), counter.deadline(), Cause.INCRBY);
    reply.integer(updated);
  }

  private static void addFloat(Call call, Request arguments, Reply reply) {
    Entry counter = Strings.write(call, 1);
    ExtendedFloat updated =
        Sums.of(floatIn(counter), Sums.parseFloat(arguments.slice(2), Sums.NOT_A_FLOAT));
    Slice text = call.offHeap(updated.format());
    counter.updateString(text, counter.deadline(), Cause.INCRBYFLOAT);
    reply.bulk(text);
  }
}
