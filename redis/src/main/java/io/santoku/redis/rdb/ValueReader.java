package io.santoku.redis.rdb;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static io.santoku.redis.rdb.ByteReader.require;

import io.santoku.engine.CollectionValue;
import io.santoku.engine.Entry;
import io.santoku.engine.HashValue;
import io.santoku.engine.ListValue;
import io.santoku.engine.SetValue;
import io.santoku.engine.SortedSetValue;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.text.Doubles;
import org.jspecify.annotations.Nullable;

/// Reads one untrusted value at a time into a draft, so that one that is refused changes nothing.
///
/// It checks as much as Redis does with `sanitize-dump-payload yes`. No count is believed: memory
/// is taken only for items that have been read.
public final class ValueReader implements AutoCloseable {
  private static final int PLAIN_NODE = 1;
  private static final int PACKED_NODE = 2;

  private final ListValue list;
  private final SetValue set;
  private final SortedSetValue sortedSet;
  private final HashValue hash;
  private final StreamReader stream;

  private final CountedStrings counted = new CountedStrings();
  private final Intset intset = new Intset();
  private final Zipmap zipmap = new Zipmap();
  private final Ziplist ziplist = new Ziplist();
  private final Listpack listpack = new Listpack();

  private final StringSlot container;
  private final StringSlot name;
  private final StringSlot value;

  private @Nullable Slice string;
  private @Nullable CollectionValue collection;

  public ValueReader(Transaction transaction, Allocator allocator) {
    list = new ListValue(transaction);
    set = new SetValue(transaction);
    sortedSet = new SortedSetValue(transaction);
    hash = new HashValue(transaction);
    stream = new StreamReader(transaction, allocator);
    container = new StringSlot(allocator);
    name = new StringSlot(allocator);
    value = new StringSlot(allocator);
  }

  /// Reads a value, or throws [MalformedDataException] or [UnsupportedValueException]. Either way,
  /// [#discard] must follow before the transaction ends, and the input must stay until then.
  public void read(RdbType type, RdbInput input) {
    require(readUnlessEmpty(type, input), "a collection is empty");
  }

  /// How many of all the streams so far had what `XADD IDMP` remembers, which is not kept.
  public long streamsWithProducers() {
    return stream.streamsWithProducers();
  }

  /// As [#read], and returns false for an empty collection.
  boolean readUnlessEmpty(RdbType type, RdbInput input) {
    switch (type) {
      case STRING -> string = input.string(value);
      case LIST -> readList(counted.open(input, 1));
      case LIST_ZIPLIST -> readList(ziplist(input));
      case LIST_QUICKLIST -> readZiplistNodes(input);
      case LIST_QUICKLIST_2 -> readListpackNodes(input);
      case SET -> readSet(counted.open(input, 1));
      case SET_INTSET -> readSet(intset.open(input.string(container)));
      case SET_LISTPACK -> readSet(listpack(input));
      case SORTED_SET -> readSortedSet(input, false);
      case SORTED_SET_BINARY -> readSortedSet(input, true);
      case SORTED_SET_ZIPLIST -> readSortedSet(ziplist(input));
      case SORTED_SET_LISTPACK -> readSortedSet(listpack(input));
      case HASH -> readHash(counted.open(input, 2));
      case HASH_ZIPMAP -> readHash(zipmap.open(input.string(container)));
      case HASH_ZIPLIST -> readHash(ziplist(input));
      case HASH_LISTPACK -> readHash(listpack(input));
      case HASH_DEADLINES -> readHashWithDeadlines(input, input.millis());
      case HASH_DEADLINES_PRERELEASE -> readHashWithDeadlines(input, 1);
      case HASH_DEADLINES_LISTPACK -> {
        input.skip(Long.BYTES); // The earliest deadline.
        readHashWithDeadlines(listpack(input));
      }
      case HASH_DEADLINES_LISTPACK_PRERELEASE -> readHashWithDeadlines(listpack(input));
      case HASH_DEADLINES_VALKEY -> readValkeyHash(input);
      case STREAM, STREAM_2, STREAM_3, STREAM_4, STREAM_5 -> {
        collection = stream.draft();
        stream.read(type, input);
      }
      case MODULE, MODULE_PRERELEASE -> throw UnsupportedValueException.ofModule(input.length());
      case MODULE_METADATA ->
          throw new UnsupportedValueException("a module's metadata is not supported");
      case ARRAY -> throw new UnsupportedValueException("the type 'array' is not supported");
    }
    return string != null || collection != null;
  }

  /// Makes a key hold the value that was read, whatever it held.
  public void storeAs(Entry target, long deadline, Cause cause) {
    if (string != null) {
      target.setString(string, deadline, cause);
    } else if (collection != null) {
      collection.storeAs(target, deadline, cause);
    } else {
      throw new IllegalStateException("no value was read");
    }
  }

  /// Frees whatever was read and not stored.
  public void discard() {
    if (collection != null) {
      collection.close();
    }
    collection = null;
    string = null;
    container.trim();
    name.trim();
    value.trim();
  }

  @Override
  public void close() {
    stream.close();
    container.close();
    name.close();
    value.close();
  }

  private Ziplist ziplist(RdbInput input) {
    return ziplist.open(input.string(container));
  }

  private Listpack listpack(RdbInput input) {
    return listpack.open(input.string(container));
  }

  private void readList(Elements elements) {
    while (elements.hasNext()) {
      addElement(elements.next(name));
    }
  }

  private void readZiplistNodes(RdbInput input) {
    for (long nodes = input.count(); nodes > 0; nodes--) {
      readList(ziplist(input));
    }
  }

  private void readListpackNodes(RdbInput input) {
    for (long nodes = input.count(); nodes > 0; nodes--) {
      long kind = input.length();
      if (kind == PLAIN_NODE) {
        addElement(input.string(name));
      } else {
        require(kind == PACKED_NODE, "a list has an unknown kind of node");
        readList(listpack(input));
      }
    }
  }

  private void readSet(Elements elements) {
    while (elements.hasNext()) {
      collection = set;
      require(set.add(elements.next(name), Cause.NONE), "a set has a member twice");
    }
  }

  private void readSortedSet(RdbInput input, boolean isBinary) {
    for (long left = input.count(); left > 0; left--) {
      addScored(input.string(name), isBinary ? input.binaryScore() : input.textScore());
    }
  }

  private void readSortedSet(Elements elements) {
    while (elements.hasNext()) {
      Slice member = elements.next(name);
      Slice score = elements.next(value);
      addScored(member, Doubles.parse(score.address(), score.length()));
    }
  }

  private void readHash(Elements elements) {
    while (elements.hasNext()) {
      addField(elements.next(name), elements.next(value), NO_DEADLINE);
    }
  }

  private void readHashWithDeadlines(RdbInput input, long earliest) {
    for (long left = input.count(); left > 0; left--) {
      long deadline = HashDeadlines.fromRelative(input.length(), earliest);
      addField(input.string(name), input.string(value), deadline);
    }
  }

  private void readHashWithDeadlines(Listpack triples) {
    while (triples.hasNext()) {
      addField(
          triples.next(name),
          triples.next(value),
          HashDeadlines.fromAbsolute(triples.nextInteger()));
    }
  }

  private void readValkeyHash(RdbInput input) {
    for (long left = input.count(); left > 0; left--) {
      addField(input.string(name), input.string(value), HashDeadlines.fromValkey(input.millis()));
    }
  }

  private void addElement(Slice element) {
    collection = list;
    list.insert(list.size(), element, Cause.NONE);
  }

  private void addScored(Slice member, double score) {
    collection = sortedSet;
    require(!Double.isNaN(score), "a score is not a number");
    require(sortedSet.put(member, score, Cause.NONE), "a sorted set has a member twice");
  }

  /// A field that has expired is kept, and then expires as any other does.
  private void addField(Slice field, Slice contents, long deadline) {
    collection = hash;
    require(hash.put(field, contents, deadline, Cause.NONE), "a hash has a field twice");
  }
}
