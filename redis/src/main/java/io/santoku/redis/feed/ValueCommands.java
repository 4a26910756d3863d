package io.santoku.redis.feed;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.Entry;
import io.santoku.engine.SortedSetValue;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.ItemChange;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.rdb.Payloads;
import io.santoku.redis.rdb.RdbOutput;
import io.santoku.redis.rdb.ValueWriter;

/// Writes the commands for those effects on one key that mean the same whatever it holds, and for
/// those on the function libraries.
final class ValueCommands {
  private final CommandBuffer out;
  private final Transaction transaction;
  private final VarintReader input = new VarintReader();
  private final Slice name = new Slice();
  private final Slice value = new Slice();

  ValueCommands(CommandBuffer out, Transaction transaction) {
    this.out = out;
    this.transaction = transaction;
  }

  void putString(int database, Slice key, Slice bytes, long deadline) {
    out.begin(database, "SET").add(key).add(bytes);
    if (deadline != NO_DEADLINE) {
      out.add("PXAT").add(deadline);
    }
  }

  /// `SETRANGE` with no bytes would neither create the string nor pad it.
  void writeRange(int database, Slice key, long offset, Slice bytes) {
    if (bytes.length() > 0) {
      out.begin(database, "SETRANGE").add(key).add(offset).add(bytes);
    } else if (offset == 0) {
      out.begin(database, "APPEND").add(key).add(bytes);
    } else {
      out.begin(database, "BITFIELD").add(key).add("INCRBY").add("u8");
      out.add((offset - 1) * Byte.SIZE).add(0);
    }
  }

  void setDeadline(int database, Slice key, long deadline) {
    if (deadline == NO_DEADLINE) {
      out.begin(database, "PERSIST").add(key);
    } else {
      out.begin(database, "PEXPIREAT").add(key).add(deadline);
    }
  }

  void delete(int database, Slice key) {
    out.begin(database, "DEL").add(key);
  }

  /// Not for a stream.
  void putCollection(int database, Slice key, ValueType type, Slice items, long deadline) {
    delete(database, key);
    putItems(database, key, type, items);
    keepDeadline(database, key, deadline);
  }

  /// Not for a stream. Those of a list go to its end.
  void putItems(int database, Slice key, ValueType type, Slice items) {
    for (input.wrap(items.address(), items.length()); input.remaining() > 0; ) {
      long number = readItem();
      switch (type) {
        case LIST -> out.batch(database, "RPUSH", key).add(name);
        case SET -> out.batch(database, "SADD", key).add(name);
        case SORTED_SET ->
            out.batch(database, "ZADD", key).addScore(SortedSetValue.scoreOf(number)).add(name);
        case HASH -> putField(database, key, number);
        case STRING, STREAM -> throw new IllegalArgumentException("items of a " + type);
      }
    }
  }

  /// For a set, a sorted set or a hash.
  void removeItems(int database, Slice key, ValueType type, Slice items) {
    String command = type == ValueType.SET ? "SREM" : type == ValueType.HASH ? "HDEL" : "ZREM";
    for (input.wrap(items.address(), items.length()); input.remaining() > 0; ) {
      readItem();
      out.batch(database, command, key).add(name);
    }
  }

  /// Makes a key what it is here, whatever the replica has.
  void rewrite(int database, Slice key, Entry entry) {
    if (!entry.exists()) {
      delete(database, key);
    } else if (entry.holds(ValueType.STRING)) {
      putString(database, key, entry.value(), entry.deadline());
    } else if (entry.holds(ValueType.STREAM)) {
      restore(database, key, entry);
    } else {
      try (var items = new GrowableBuffer(transaction.store().allocator())) {
        entry.appendItemsTo(items);
        var all = new Slice().wrap(items.address(), items.length());
        putCollection(database, key, entry.type(), all, entry.deadline());
      }
    }
  }

  /// For an effect on the [StoredLibraries].
  void changeLibraries(EffectReader effect) {
    Slice items = effect.bytes();
    boolean isWhole = effect.kind() == EffectKind.PUT_COLLECTION;
    if (isWhole || effect.kind() == EffectKind.DELETE) {
      function("FLUSH");
    }
    input.wrap(items.address(), items.length());
    input.skip(isWhole ? 1 : 0); // The type.
    while (input.remaining() > 0) {
      readItem();
      if (isWhole || effect.itemChange() == ItemChange.PUT) {
        function("LOAD").add("REPLACE").add(value);
      } else {
        function("DELETE").add(name);
      }
    }
  }

  private CommandBuffer function(String subcommand) {
    return out.begin(CommandBuffer.ANY_DATABASE, "FUNCTION").add(subcommand);
  }

  private void restore(int database, Slice key, Entry entry) {
    Allocator allocator = transaction.store().allocator();
    try (var writer = new ValueWriter(transaction, allocator);
        var payload = new RdbOutput(allocator)) {
      Payloads.write(entry, writer, payload);
      out.begin(database, "RESTORE").add(key).add(0).add(payload.bytes()).add("REPLACE");
    }
    keepDeadline(database, key, entry.deadline());
  }

  private void keepDeadline(int database, Slice key, long deadline) {
    if (deadline != NO_DEADLINE) {
      setDeadline(database, key, deadline);
    }
  }

  /// `HSET` takes away any deadline that the field had.
  private void putField(int database, Slice key, long deadline) {
    out.batch(database, "HSET", key).add(name).add(value);
    if (deadline != NO_DEADLINE) {
      out.begin(database, "HPEXPIREAT").add(key).add(deadline).add("FIELDS").add(1).add(name);
    }
  }

  /// Returns its number.
  private long readItem() {
    long item = Items.read(input);
    Items.name(item, name);
    Items.value(item, value);
    return Items.number(item);
  }
}
