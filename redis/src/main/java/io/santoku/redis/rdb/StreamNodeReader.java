package io.santoku.redis.rdb;

import static io.santoku.redis.rdb.ByteReader.require;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.stream.EntryBuilder;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;

/// Reads a *node*: some adjacent entries of a stream, as a base ID in a string and then a listpack.
///
///     listpack: | live entries | deleted entries | fields | name | ... | 0 | entry | ...
///     entry:    | flags | millis | sequence | fields | name | value | ... | elements before |
///     or, with the node's names:  | flags | millis | sequence | value | ... | elements before |
///
/// An entry's two numbers are differences from the base ID.
final class StreamNodeReader implements AutoCloseable {
  static final int HAS_NODES_NAMES = 2;

  private static final int DELETED = 1;

  /// The flags, and the two parts of the ID.
  private static final int LEADING_ELEMENTS = 3;

  private final StreamValue stream;
  private final EntryBuilder entry;
  private final StringSlot container;
  private final StringSlot part;
  private final Listpack elements = new Listpack();
  private final Listpack nodeNames = new Listpack();
  private final StreamId base = new StreamId();
  private final StreamId id = new StreamId();

  StreamNodeReader(StreamValue stream, Allocator allocator) {
    this.stream = stream;
    this.entry = new EntryBuilder(allocator);
    this.container = new StringSlot(allocator);
    this.part = new StringSlot(allocator);
  }

  static long elementsOf(long fields, boolean hasNodesNames) {
    return LEADING_ELEMENTS + (hasNodesNames ? fields : 1 + 2 * fields);
  }

  /// Adds the entries of a node to the stream.
  void read(RdbInput input) {
    Slice key = input.string(part);
    require(key.length() == StreamId.BYTES, "a stream's node has a bad ID");
    base.readFrom(key.address());
    Slice node = input.string(container);
    elements.open(node);
    long live = elements.nextInteger();
    long deleted = elements.nextInteger();
    for (long names = elements.nextInteger(); names > 0; names--) {
      elements.next(part);
    }
    require(elements.nextInteger() == 0, "a stream's node has a bad start");
    while (elements.hasNext()) {
      if (readEntry(node, input)) {
        live--;
      } else {
        deleted--;
      }
    }
    require(live == 0 && deleted == 0, "a stream's node has the wrong count");
  }

  void trim() {
    entry.clear();
    container.trim();
    part.trim();
  }

  @Override
  public void close() {
    entry.close();
    container.close();
    part.close();
  }

  /// Returns whether it is live.
  private boolean readEntry(Slice node, RdbInput input) {
    long flags = elements.nextInteger();
    id.set(base.millis() + elements.nextInteger(), base.sequence() + elements.nextInteger());
    boolean hasNodesNames = (flags & HAS_NODES_NAMES) != 0;
    Listpack names = hasNodesNames ? rewindNames(node) : elements;
    long fields = names.nextInteger();
    require(fields > 0, "a stream's entry has no fields");

    boolean isLive = (flags & DELETED) == 0;
    if (isLive) {
      require(stream.lastId().isBefore(id), "a stream's entries are out of order");
      append(fields, names, input);
    } else {
      for (long left = fields; left > 0; left--) {
        skipField(hasNodesNames);
      }
    }
    require(
        elements.nextInteger() == elementsOf(fields, hasNodesNames),
        "a stream's entry has the wrong count");
    return isLive;
  }

  private void append(long fields, Listpack names, RdbInput input) {
    entry.begin(fields);
    long nameBytes = 0;
    for (long left = fields; left > 0; left--) {
      Slice name = names.next(part);
      nameBytes += name.length();
      entry.name(name).value(elements.next(part));
    }
    boolean sharesNames = stream.append(id, entry, Cause.NONE);
    if (names == nodeNames && !sharesNames) {
      input.chargeExpansion(nameBytes); // They were in the payload only once.
    }
  }

  private void skipField(boolean hasNodesNames) {
    if (!hasNodesNames) {
      elements.next(part);
    }
    elements.next(part);
  }

  /// Goes to the number of the node's names.
  private Listpack rewindNames(Slice node) {
    nodeNames.open(node).nextInteger();
    nodeNames.nextInteger();
    return nodeNames;
  }
}
