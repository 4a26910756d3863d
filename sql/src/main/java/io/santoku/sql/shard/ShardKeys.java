package io.santoku.sql.shard;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.engine.space.ShardKey;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.sql.value.Values;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A space's [ShardKey], for SQL's values.
public final class ShardKeys {
  private ShardKeys() {}

  /// None for a view or a system space.
  public static List<Integer> fieldsOf(Space space) {
    ShardKey key = space.shardKey();
    return key == null ? List.of() : key.fields();
  }

  /// Adds the shard of a key, which has a value for each of those fields. No shard has a row with a
  /// null there.
  static void addShard(Space space, @Nullable Object[] values, int shardCount, BitSet shards) {
    ShardKey key = Objects.requireNonNull(space.shardKey());
    List<Integer> fields = key.fields();
    int slot =
        key.slotOfValues(field -> {
          var encoded = new MessageWriter();
          Values.write(encoded, values[fields.indexOf(field)]);
          return encoded.toByteArray();
        });
    if (slot != Slots.NONE) {
      shards.set(Shard.numberOf(slot, shardCount));
    }
  }
}
