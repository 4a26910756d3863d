package io.santoku.redis.zset;

import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.Arrays;
import java.util.Locale;

/// The inputs of one command, numbered from zero. Each event loop reuses one.
///
/// A request may name millions of keys, so only the first few keep a handle. The others are looked
/// up again whenever they are asked for.
final class Operands implements AutoCloseable {
  private static final int KEPT_HANDLES = 16;

  private final Call call;
  private final Operand[] kept = new Operand[KEPT_HANDLES];
  private final Operand probed;
  private final Operand walked;
  private int firstArgument;
  private int count;

  private Operands(Call call) {
    this.call = call;
    this.probed = new Operand(call);
    this.walked = new Operand(call);
    Arrays.setAll(kept, _ -> new Operand(call));
  }

  /// Reads `numkeys key [key ...]`, and so refuses a key of the wrong type ahead of any option.
  static Operands read(Call call, Request arguments, int countIndex) {
    long count = arguments.integer(countIndex);
    if (count < 1) {
      String command = arguments.text(0).toLowerCase(Locale.ROOT);
      throw new ErrorReply("ERR at least 1 input key is needed for '" + command + "' command");
    }
    if (count >= arguments.count() - countIndex) {
      throw ErrorReply.syntax();
    }
    Operands operands = call.local(Operands.class, Operands::new);
    operands.firstArgument = countIndex + 1;
    operands.count = (int) count;
    for (int i = 0; i < count; i++) {
      (i < KEPT_HANDLES ? operands.kept[i] : operands.probed).read(call, countIndex + 1 + i);
    }
    return operands;
  }

  int count() {
    return count;
  }

  /// The index of the first argument after the keys.
  int end() {
    return firstArgument + count;
  }

  /// The handle is good until the next call.
  Operand get(int number) {
    return number < KEPT_HANDLES ? kept[number] : probed.reopen(call, firstArgument + number);
  }

  /// A handle that keeps its position while [#get] gives others.
  Operand toWalk(int number) {
    return number < KEPT_HANDLES ? kept[number] : walked.reopen(call, firstArgument + number);
  }

  /// The numbers of the operands from the smallest up, with equals in the order given.
  int[] bySize() {
    var keys = new long[count];
    Arrays.setAll(keys, number -> get(number).size() * count + number);
    Arrays.sort(keys);
    var numbers = new int[count];
    Arrays.setAll(numbers, place -> (int) (keys[place] % count));
    return numbers;
  }

  /// Handles on keys hold nothing.
  @Override
  public void close() {}
}
