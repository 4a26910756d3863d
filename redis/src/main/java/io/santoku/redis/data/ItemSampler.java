package io.santoku.redis.data;

import io.santoku.engine.CollectionValue;
import io.santoku.engine.SetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.network.Outbox;
import io.santoku.network.OutputLimit;
import io.santoku.network.ReplyBuffer;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.ErrorReply;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/// One request's random choice among the members or fields of a collection.
///
/// A positive count asks for distinct items, and every subset of that size is equally likely. A
/// negative one asks for independent draws, which may repeat. Both take time in proportion to the
/// count, not to the collection.
public final class ItemSampler {
  /// With at most this many items for each one wanted, walking them all beats drawing.
  private static final int ITEMS_PER_PICK_TO_WALK = 8;

  /// Two draws for each item and this many more nearly always suffice.
  private static final int SPARE_DRAWS = 32;

  private final Call call;
  private final CollectionValue items;
  private final Runnable moveAtRandom;
  private final boolean repeats;
  private final long population;
  private final long size;

  /// Refuses a count whose reply could never be sent. A client that has an output limit is dropped
  /// on reaching it instead, as in Redis.
  ///
  /// @param itemBytes about how many bytes of the reply the item at the collection's position takes
  public ItemSampler(
      Call call, CollectionValue items, Runnable moveAtRandom, LongSupplier itemBytes, long count) {
    this.call = call;
    this.items = items;
    this.moveAtRandom = moveAtRandom;
    this.repeats = count < 0;
    this.population = items.size();
    this.size = repeats && population > 0 ? -count : Math.clamp(count, 0, population);
    if (size > population && !isDroppedAtItsLimit() && !couldSend(expectedBytes(itemBytes))) {
      throw new ErrorReply("ERR value is out of range, the reply would be too long");
    }
  }

  /// How many items are chosen.
  public long size() {
    return size;
  }

  /// Goes to each chosen item and runs `writer`.
  public void forEach(Runnable writer) {
    if (repeats) {
      drawWithRepeats(writer);
      return;
    }
    try (SetValue drawn = call.local(SetValue.class, ItemSampler::newSet).draft()) {
      if (!items.isPacked() && size < population / ITEMS_PER_PICK_TO_WALK) {
        drawDistinct(drawn, writer);
      }
      walkForTheRest(drawn, writer);
    }
  }

  private boolean isDroppedAtItsLimit() {
    return outputLimit().hardBytes() != 0 && call.client().reply.buffer() instanceof Outbox;
  }

  private boolean couldSend(long bytes) {
    return bytes <= outputLimit().dropAtBytes()
        && call.server().network().bufferBudget().couldHold(bytes);
  }

  /// With more draws than items, a walk costs less than the reply.
  private long expectedBytes(LongSupplier itemBytes) {
    long allBytes = 0;
    for (boolean more = items.first(); more; more = items.next()) {
      allBytes += itemBytes.getAsLong();
    }
    return (long) ((double) allBytes / population * size);
  }

  /// The outbox throws away what is over the limit, so only this loop can end the waste.
  private void drawWithRepeats(Runnable writer) {
    ReplyBuffer buffer = call.client().reply.buffer();
    for (long i = 0; i < size && !buffer.isDiscarding(); i++) {
      moveAtRandom.run();
      writer.run();
    }
  }

  /// The draws are bounded, as a hash whose fields have nearly all expired keeps giving the same.
  private void drawDistinct(SetValue drawn, Runnable writer) {
    for (long draws = 2 * size + SPARE_DRAWS; draws > 0 && drawn.size() < size; draws--) {
      moveAtRandom.run();
      if (drawn.add(items.name(), Cause.NONE)) {
        writer.run();
      }
    }
  }

  /// Selection sampling: an item's chance is the number still wanted over the number still to come.
  private void walkForTheRest(SetValue drawn, Runnable writer) {
    var random = ThreadLocalRandom.current();
    long wanted = size - drawn.size();
    long toCome = population - drawn.size();
    for (boolean more = wanted > 0 && items.first(); more; more = wanted > 0 && items.next()) {
      if (!drawn.find(items.name()) && random.nextLong(toCome--) < wanted) {
        writer.run();
        wanted--;
      }
    }
  }

  private static SetValue newSet(Call call) {
    return new SetValue(call.transaction());
  }

  private OutputLimit outputLimit() {
    return call.server().network().limits().output();
  }
}
