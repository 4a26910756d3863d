package io.santoku.redis.feed;

import io.santoku.engine.ListValue;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Slice;
import org.jspecify.annotations.Nullable;

/// Writes the commands for one transaction's changes to one list.
///
/// Effects go by rank, and Redis inserts and removes in the middle only by value. So the element at
/// that rank is first overwritten with a *marker*, a random word that no list holds.
final class ListCommands {
  /// Each walks the replica's list, so more would take longer than sending it whole.
  private static final int MAX_MARKERS = 64;

  private final CommandBuffer out;
  private final String marker;
  private final Place place;
  private final VarintReader input = new VarintReader();
  private final Slice element = new Slice();
  private long length;
  private long markers;

  /// Whether the next effect only removes the element that the last has replaced.
  private boolean hasReplaced;

  ListCommands(CommandBuffer out, String marker, Place place, long lengthBefore) {
    this.out = out;
    this.marker = marker;
    this.place = place;
    this.length = lengthBefore;
  }

  /// By how many elements an effect makes its list longer.
  static long growthBy(EffectReader effect, VarintReader input) {
    long growth = 0;
    for (start(input, effect); input.remaining() > 0; ) {
      input.next();
      if (effect.itemChange() == ItemChange.INSERT) {
        Items.read(input);
        growth++;
      } else {
        growth -= input.next();
      }
    }
    return growth;
  }

  /// Returns false if there are no such commands.
  ///
  /// @param next the effect that follows at once on the same list, if any
  /// @param result the list as this effect has left it, if that is known
  boolean write(EffectReader effect, @Nullable EffectReader next, @Nullable ListValue result) {
    if (hasReplaced) {
      hasReplaced = false;
      return true;
    }
    boolean isExact = true;
    for (start(input, effect); isExact && input.remaining() > 0; ) {
      long rank = input.next();
      if (effect.itemChange() == ItemChange.INSERT) {
        Items.name(Items.read(input), element);
        boolean isLast = input.remaining() == 0;
        hasReplaced = isLast && next != null && removesOnly(next, rank + 1);
        if (hasReplaced) {
          begin("LSET").add(rank).add(element);
        } else {
          isExact = insert(rank, isLast ? result : null);
        }
      } else {
        isExact = remove(rank, input.next());
      }
    }
    return isExact;
  }

  private boolean insert(long rank, @Nullable ListValue result) {
    if (rank == length || rank == 0) {
      out.batch(place.database(), rank == length ? "RPUSH" : "LPUSH", place.key()).add(element);
    } else if (result != null && result.seek(rank + 1)) {
      begin("LSET").add(rank).add(marker);
      begin("LINSERT").add("BEFORE").add(marker).add(element);
      begin("LSET").add(rank + 1).add(result.name());
    } else {
      return false;
    }
    length++;
    return true;
  }

  private boolean remove(long rank, long count) {
    if (rank == 0) {
      begin("LTRIM").add(count).add(-1);
    } else if (rank + count == length) {
      begin("LTRIM").add(0).add(rank - 1);
    } else {
      markers += count;
      if (markers > MAX_MARKERS) {
        return false;
      }
      for (long i = 0; i < count; i++) {
        begin("LSET").add(rank + i).add(marker);
      }
      begin("LREM").add(rank < length / 2 ? count : -count).add(marker);
    }
    length -= count;
    return true;
  }

  private CommandBuffer begin(String name) {
    return out.begin(place.database(), name).add(place.key());
  }

  private static boolean removesOnly(EffectReader effect, long rank) {
    var pairs = new VarintReader();
    start(pairs, effect);
    return effect.itemChange() == ItemChange.REMOVE_RANGE
        && pairs.next() == rank
        && pairs.next() == 1
        && pairs.remaining() == 0;
  }

  private static void start(VarintReader input, EffectReader effect) {
    input.wrap(effect.bytes().address(), effect.bytes().length());
  }
}
