package io.santoku.engine.stream;

import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.effect.Varints;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// Gathers the fields of a new entry, and encodes them. This is a stored format.
///
///     entry:          | fields | name | value | name | value | ...
///     or:             | 0 | value | value | ...
///     shared names:   | fields | name | name | ...
///
/// `fields` is their number, as a varint; a name or a value is a varint length and its bytes.
///
/// Most streams have the same names in every entry. So those of an entry that is added to an empty
/// stream become the *shared names*, and every entry that has just these leaves them out.
public final class EntryBuilder implements AutoCloseable {
  static final int HAS_SHARED_NAMES = 0;

  private static final int KEPT_BYTES = 16 << 10;

  /// Longer names are not shared, as they would outlive the entries that had them.
  private static final int MAX_SHARED_BYTES = 4 << 10;

  private final GrowableBuffer entry;
  private final GrowableBuffer names;
  private final VarintReader reader = new VarintReader();
  private final Slice view = new Slice();
  private boolean mayShareNames;

  public EntryBuilder(Allocator allocator) {
    this.entry = new GrowableBuffer(allocator);
    this.names = new GrowableBuffer(allocator);
  }

  /// Starts an entry, to which this many fields must then be added: at least one.
  public EntryBuilder begin(long fields) {
    clear();
    Varints.append(entry, fields);
    Varints.append(names, fields);
    mayShareNames = true;
    return this;
  }

  public EntryBuilder name(Slice name) {
    append(entry, name);
    mayShareNames = mayShareNames && name.length() <= MAX_SHARED_BYTES - names.length();
    if (mayShareNames) {
      append(names, name);
    }
    return this;
  }

  public void value(Slice value) {
    append(entry, value);
  }

  /// Forgets the entry, and any room that a long one needed.
  public void clear() {
    entry.clear(KEPT_BYTES);
    names.clear(KEPT_BYTES);
  }

  @Override
  public void close() {
    entry.close();
    names.close();
  }

  boolean mayShareNames() {
    return mayShareNames;
  }

  /// The view, like that of [#bytes], is good until the next call of either.
  Slice names() {
    return view.wrap(names.address(), names.length());
  }

  Slice bytes() {
    return view.wrap(entry.address(), entry.length());
  }

  /// Changes to the form that has only values.
  void dropNames() {
    reader.wrap(entry.address(), entry.length());
    long fields = reader.next();
    long end = Varints.put(entry.address(), HAS_SHARED_NAMES);
    for (long i = 0; i < fields; i++) {
      reader.skip(reader.nextInt());
      int length = reader.nextInt();
      end = Varints.put(end, length);
      Memory.copy(reader.skip(length), end, length);
      end += length;
    }
    entry.truncate((int) (end - entry.address()));
  }

  private static void append(GrowableBuffer buffer, Slice bytes) {
    Varints.append(buffer, bytes.length());
    buffer.append(bytes.address(), bytes.length());
  }
}
