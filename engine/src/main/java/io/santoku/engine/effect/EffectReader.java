package io.santoku.engine.effect;

import io.santoku.engine.memory.Slice;

/// A reusable cursor over effects in the form that an [EffectBuffer] writes.
public final class EffectReader {
  private final VarintReader input = new VarintReader();
  private final Slice key = new Slice();
  private final Slice bytes = new Slice();
  private final Slice items = new Slice();
  private long address;
  private EffectKind kind = EffectKind.FLUSH;
  private Cause cause = Cause.NONE;
  private int database;
  private long number;
  private long flags;

  public void wrap(long effects, int length) {
    input.wrap(effects, length);
  }

  /// Moves to the next effect, if there is one.
  public boolean next() {
    if (input.remaining() == 0) {
      return false;
    }
    address = input.skip(0);
    int code = input.nextInt();
    kind = EffectKind.of(code);
    cause = Cause.of(input.nextInt());
    database = nextDatabase();
    if (kind.hasSecondDatabase()) {
      number = nextDatabase();
    } else {
      number = kind == EffectKind.WRITE_RANGE ? input.nextInt() : input.next();
    }
    int keyLength = input.nextInt();
    int bytesLength = input.nextInt();
    flags = code == EffectKind.FLAGGED_STRING_CODE ? input.next() : 0;
    key.wrap(input.skip(keyLength), keyLength);
    bytes.wrap(input.skip(bytesLength), bytesLength);
    return true;
  }

  /// Where this effect's encoding starts.
  public long address() {
    return address;
  }

  /// The length of this effect's encoding.
  public int size() {
    return (int) (bytes.address() + bytes.length() - address);
  }

  public EffectKind kind() {
    return kind;
  }

  public Cause cause() {
    return cause;
  }

  /// Whether it gives a key all of its value, or an empty string for [Effects#writeRange] to fill.
  public boolean putsWholeKey() {
    return kind == EffectKind.PUT_STRING
        || (kind == EffectKind.PUT_COLLECTION && bytes.length() > 1);
  }

  public int database() {
    return database;
  }

  public int highestDatabase() {
    return kind.hasSecondDatabase() ? Math.max(database, (int) number) : database;
  }

  public Slice key() {
    return key;
  }

  /// A deadline, an offset or a second database, as the kind has it.
  public long number() {
    return number;
  }

  /// Of a string that is put.
  public long flags() {
    return flags;
  }

  /// A value or a second key, as the kind has it.
  public Slice bytes() {
    return bytes;
  }

  public boolean changesItemsOf(ValueType type) {
    return kind() == EffectKind.CHANGE_ITEMS && ItemChange.typeOf(number()) == type;
  }

  /// Of an effect that puts a collection, or changes its items.
  public ValueType collectionType() {
    if (kind == EffectKind.CHANGE_ITEMS) {
      return ItemChange.typeOf(number);
    } else if (bytes.length() == 0) {
      throw new MalformedDataException("a collection has no type");
    }
    return ValueType.of(bytes.byteAt(0));
  }

  /// Of an effect that changes items.
  public ItemChange itemChange() {
    return ItemChange.changeOf(number);
  }

  public void sendTo(Effects target) {
    switch (kind) {
      case PUT_STRING -> target.putString(cause, database, key, bytes, flags, number);
      case WRITE_RANGE -> target.writeRange(cause, database, key, (int) number, bytes);
      case PUT_COLLECTION -> sendCollectionTo(target);
      case CHANGE_ITEMS ->
          target.changeItems(
              cause, database, key, ItemChange.typeOf(number), ItemChange.changeOf(number), bytes);
      case NOTE -> target.note(cause, database, key);
      case SET_DEADLINE -> target.setDeadline(cause, database, key, number);
      case DELETE -> target.delete(cause, database, key);
      case MOVE -> target.move(database, key, (int) number, bytes);
      case COPY -> target.copy(database, key, (int) number, bytes);
      case SWAP -> target.swap(database, (int) number);
      case FLUSH -> target.flush(database);
    }
  }

  private int nextDatabase() {
    long unsigned = input.next();
    if (unsigned >>> Integer.SIZE != 0 || (int) unsigned < Effects.LOWEST_DATABASE) {
      throw new MalformedDataException("no database has the number " + unsigned);
    }
    return (int) unsigned;
  }

  private void sendCollectionTo(Effects target) {
    ValueType type = collectionType();
    items.wrap(bytes.address() + 1, bytes.length() - 1);
    target.putCollection(cause, database, key, type, items, number);
  }
}
