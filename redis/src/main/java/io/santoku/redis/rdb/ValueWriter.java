package io.santoku.redis.rdb;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.CollectionValue;
import io.santoku.engine.Entry;
import io.santoku.engine.HashValue;
import io.santoku.engine.ListValue;
import io.santoku.engine.SetValue;
import io.santoku.engine.SortedSetValue;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Allocator;
import org.jspecify.annotations.Nullable;

/// Writes values in the oldest forms that lose nothing, which the most servers can read. Valkey
/// reads all but that of a hash with deadlines, for which it and Redis have no form in common.
public final class ValueWriter implements AutoCloseable {
  private final ListValue list;
  private final SetValue set;
  private final SortedSetValue sortedSet;
  private final HashValue hash;
  private final StreamWriter stream;

  public ValueWriter(Transaction transaction, Allocator allocator) {
    list = new ListValue(transaction);
    set = new SetValue(transaction);
    sortedSet = new SortedSetValue(transaction);
    hash = new HashValue(transaction);
    stream = new StreamWriter(transaction, allocator);
  }

  /// The form for a key's value, or null if it has none, as when all its fields have expired.
  public @Nullable RdbType typeOf(Entry entry) {
    if (!entry.exists()) {
      return null;
    }
    return switch (entry.type()) {
      case STRING -> RdbType.STRING;
      case LIST -> RdbType.LIST;
      case SET -> RdbType.SET;
      case SORTED_SET -> RdbType.SORTED_SET;
      case HASH -> typeOf(hash.open(entry));
      case STREAM -> RdbType.STREAM_3;
    };
  }

  /// Writes a key's value, without its type. That is the one that [#typeOf] has given in this
  /// transaction, or another form of the same.
  public void write(RdbType type, Entry entry, RdbOutput output) {
    switch (type) {
      case STRING -> output.string(entry.value());
      case LIST -> writeNames(list.open(entry), output);
      case SET -> writeNames(set.open(entry), output);
      case SORTED_SET -> writeSortedSet(sortedSet.open(entry), output);
      case HASH -> writeHash(hash.open(entry), output);
      case HASH_DEADLINES -> writeHashWithDeadlines(hash.open(entry), output);
      case HASH_DEADLINES_VALKEY -> writeHashForValkey(hash.open(entry), output);
      case STREAM, STREAM_2, STREAM_3 -> stream.write(type, entry, output);
      default -> throw new IllegalArgumentException("cannot write a " + type);
    }
  }

  @Override
  public void close() {
    stream.close();
  }

  private static @Nullable RdbType typeOf(HashValue hash) {
    if (hash.isEmpty()) {
      return null;
    }
    return hash.hasDeadlines() ? RdbType.HASH_DEADLINES : RdbType.HASH;
  }

  private static void writeNames(CollectionValue collection, RdbOutput output) {
    output.length(collection.size());
    for (boolean more = collection.first(); more; more = collection.next()) {
      output.string(collection.name());
    }
  }

  private static void writeSortedSet(SortedSetValue sortedSet, RdbOutput output) {
    output.length(sortedSet.size());
    for (boolean more = sortedSet.first(); more; more = sortedSet.next()) {
      output.string(sortedSet.name());
      output.textScore(sortedSet.score());
    }
  }

  private static void writeHash(HashValue hash, RdbOutput output) {
    output.length(hash.size());
    for (boolean more = hash.first(); more; more = hash.next()) {
      output.string(hash.name());
      output.string(hash.value());
    }
  }

  private static void writeHashForValkey(HashValue hash, RdbOutput output) {
    output.length(hash.size());
    for (boolean more = hash.first(); more; more = hash.next()) {
      output.string(hash.name());
      output.string(hash.value());
      output.millis(HashDeadlines.toValkey(hash.deadline()));
    }
  }

  private static void writeHashWithDeadlines(HashValue hash, RdbOutput output) {
    long earliest = HashDeadlines.LATEST;
    for (boolean more = hash.first(); more; more = hash.next()) {
      if (hash.deadline() != NO_DEADLINE) {
        earliest = Math.min(earliest, hash.deadline());
      }
    }
    output.millis(earliest);
    output.length(hash.size());
    for (boolean more = hash.first(); more; more = hash.next()) {
      output.length(HashDeadlines.toRelative(hash.deadline(), earliest));
      output.string(hash.name());
      output.string(hash.value());
    }
  }
}
