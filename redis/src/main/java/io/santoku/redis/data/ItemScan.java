package io.santoku.redis.data;

import io.santoku.engine.CollectionValue;
import io.santoku.engine.effect.ValueType;
import io.santoku.redis.command.Call;
import io.santoku.redis.protocol.BulkList;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import java.util.function.Consumer;

/// What `HSCAN`, `SSCAN` and `ZSCAN` share: the cursor, the options and the reply.
public final class ItemScan {
  /// Bounds the steps of a call that meets only empty buckets or hidden items.
  private static final int STEPS_PER_WANTED_ITEM = 10;

  /// A collection's own `scan`.
  public interface Steps {
    long scan(long cursor, Runnable visitor);
  }

  private final ScanOptions options;
  private final CollectionValue collection;
  private final BulkList found;
  private final Consumer<BulkList> addValue;
  private long seen;

  private ItemScan(
      ScanOptions options,
      CollectionValue collection,
      BulkList found,
      Consumer<BulkList> addValue) {
    this.options = options;
    this.collection = collection;
    this.found = found;
    this.addValue = addValue;
  }

  /// Answers `xSCAN key cursor [option ...]`, once the [cursor][ScanOptions#cursorAt] has been read
  /// and then the collection opened. `addValue` adds whatever follows the name at its position.
  public static void reply(
      Call call,
      Request arguments,
      long start,
      ValueType type,
      CollectionValue collection,
      Steps steps,
      Consumer<BulkList> addValue) {
    try (var found = new BulkList(call.server().network().allocator())) {
      long cursor = 0;
      if (!collection.isEmpty()) {
        cursor =
            new ItemScan(ScanOptions.parse(arguments, 3, type), collection, found, addValue)
                .run(start, steps);
      }
      Reply reply = call.client().reply;
      reply.array(2);
      reply.bulkInteger(cursor);
      reply.array(found);
    }
  }

  private long run(long start, Steps steps) {
    long cursor = start;
    long taken = 0;
    do {
      cursor = steps.scan(cursor, this::visit);
    } while (cursor != 0
        && seen < options.count()
        && ++taken / STEPS_PER_WANTED_ITEM < options.count());
    return cursor;
  }

  private void visit() {
    seen++;
    if (options.matches(collection.name())) {
      found.add(collection.name());
      if (!options.omitsValues()) {
        addValue.accept(found);
      }
    }
  }
}
