package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.Setting.declare;

import io.santoku.engine.item.Encodings;
import java.util.List;

/// The settings that say up to what size a value keeps its compact form.
public final class EncodingSettings {
  private static final long MAX_INT = Integer.MAX_VALUE;
  private static final long MAX_LONG = Long.MAX_VALUE;

  private static final Setting<Long> HASH_MAX_LISTPACK_ENTRIES =
      declare("hash-max-listpack-entries", longInteger(0, MAX_LONG), "512")
          .alias("hash-max-ziplist-entries")
          .applied("Most fields of a packed hash");

  private static final Setting<Long> HASH_MAX_LISTPACK_VALUE =
      declare("hash-max-listpack-value", memory(0), "64")
          .alias("hash-max-ziplist-value")
          .applied("Longest field or value of a packed hash");

  private static final Setting<Long> SET_MAX_INTSET_ENTRIES =
      declare("set-max-intset-entries", longInteger(0, MAX_LONG), "512")
          .applied("Most members of a packed set of integers");

  private static final Setting<Long> SET_MAX_LISTPACK_ENTRIES =
      declare("set-max-listpack-entries", longInteger(0, MAX_LONG), "128")
          .applied("Most members of any other packed set");

  private static final Setting<Long> SET_MAX_LISTPACK_VALUE =
      declare("set-max-listpack-value", longInteger(0, MAX_LONG), "64")
          .applied("Longest member of a packed set");

  private static final Setting<Long> ZSET_MAX_LISTPACK_ENTRIES =
      declare("zset-max-listpack-entries", longInteger(0, MAX_LONG), "128")
          .alias("zset-max-ziplist-entries")
          .applied("Most members of a packed sorted set");

  private static final Setting<Long> ZSET_MAX_LISTPACK_VALUE =
      declare("zset-max-listpack-value", memory(0), "64")
          .alias("zset-max-ziplist-value")
          .applied("Longest member of a packed sorted set");

  private static final Setting<Long> LIST_MAX_LISTPACK_SIZE =
      declare("list-max-listpack-size", longInteger(Integer.MIN_VALUE, MAX_INT), "-2")
          .alias("list-max-ziplist-size")
          .applied("Most elements of a packed list; 0 or less means 128");

  private static final Setting<Long> STREAM_NODE_MAX_ENTRIES =
      declare("stream-node-max-entries", longInteger(0, MAX_LONG), "100")
          .applied("Entries that an approximate trim of a stream removes at a time");

  private static final Setting<Long> HLL_SPARSE_MAX_BYTES =
      declare("hll-sparse-max-bytes", memory(0), "3000").applied("Longest sparse HyperLogLog");

  public static final List<Setting<?>> ALL =
      List.of(
          HASH_MAX_LISTPACK_ENTRIES,
          HASH_MAX_LISTPACK_VALUE,
          SET_MAX_INTSET_ENTRIES,
          SET_MAX_LISTPACK_ENTRIES,
          SET_MAX_LISTPACK_VALUE,
          ZSET_MAX_LISTPACK_ENTRIES,
          ZSET_MAX_LISTPACK_VALUE,
          LIST_MAX_LISTPACK_SIZE,
          STREAM_NODE_MAX_ENTRIES,
          HLL_SPARSE_MAX_BYTES);

  private EncodingSettings() {}

  public static Encodings read(Settings settings) {
    Encodings.Packing usualList = Encodings.DEFAULT.list();
    long listItems = settings.get(LIST_MAX_LISTPACK_SIZE);
    return new Encodings(
        packing(settings, HASH_MAX_LISTPACK_ENTRIES, HASH_MAX_LISTPACK_VALUE),
        packing(settings, SET_MAX_LISTPACK_ENTRIES, SET_MAX_LISTPACK_VALUE),
        settings.get(SET_MAX_INTSET_ENTRIES),
        packing(settings, ZSET_MAX_LISTPACK_ENTRIES, ZSET_MAX_LISTPACK_VALUE),
        listItems > 0 ? new Encodings.Packing(listItems, usualList.partBytes()) : usualList,
        settings.get(STREAM_NODE_MAX_ENTRIES),
        settings.get(HLL_SPARSE_MAX_BYTES));
  }

  private static Encodings.Packing packing(
      Settings settings, Setting<Long> items, Setting<Long> partBytes) {
    return new Encodings.Packing(settings.get(items), settings.get(partBytes));
  }
}
