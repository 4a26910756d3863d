package io.santoku.engine.space;

import io.santoku.engine.Entry;
import io.santoku.engine.StreamItems;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A reusable handle on an ordered map from bytes to bytes, with a position. Every index is one.
///
/// It is stored as one key's collection, and so is logged, saved, undone and compacted like any
/// other. Its first item is the model for its [KeyHints]. A change loses the position, and every
/// other handle on that tree must then be opened again.
final class ByteTree implements AutoCloseable {
  static final byte[] NOTHING = {};

  private static final int KEPT_BYTES = 16 << 10;
  private static final long NO_ERA = -1;

  private final Transaction transaction;
  private final TreeTraffic traffic;
  private final Entry entry;
  private final StreamItems items;
  private final GrowableBuffer name;
  private final GrowableBuffer staging;
  private final Slice rest = new Slice();
  private final Slice value = new Slice();
  private byte[] model = NOTHING;

  /// What it is on. It can stay there while the era lasts and no other handle makes a change.
  private @Nullable TreeName opened;

  private long openedInEra = NO_ERA;
  private int place;
  private long changesSeen;

  ByteTree(Transaction transaction, Catalog catalog) {
    this(
        transaction,
        catalog.traffic,
        new GrowableBuffer(catalog.allocator),
        new GrowableBuffer(catalog.allocator));
  }

  private ByteTree(
      Transaction transaction, TreeTraffic traffic, GrowableBuffer name, GrowableBuffer staging) {
    this.transaction = transaction;
    this.traffic = traffic;
    this.entry = new Entry(transaction);
    this.items = new StreamItems(transaction);
    this.name = name;
    this.staging = staging;
  }

  /// One that must change nothing, and need not be closed. It borrows this handle's staging even
  /// for its tree's name, which only a change would use again.
  ByteTree newReadingHandle() {
    return new ByteTree(transaction, traffic, staging, staging);
  }

  /// Whether opening it on this tree would do nothing, and so keep the position.
  @SuppressWarnings("ReferenceEquality") // It is nearly always the same object.
  boolean isOn(TreeName tree) {
    return openedInEra == transaction.era()
        && (tree == opened || tree.equals(opened))
        && changesSeen == traffic.changeCount(place);
  }

  /// A tree that does not exist is empty. The position is then undefined.
  ByteTree open(TreeName tree) {
    if (!isOn(tree)) {
      find(tree);
    }
    return this;
  }

  long size() {
    return Math.max(items.size() - 1, 0);
  }

  long memoryBytes() {
    return entry.exists() ? entry.footprintBytes() : 0;
  }

  /// The position is then undefined.
  byte @Nullable [] get(byte[] key) {
    return items.lookUp(stage(key, NOTHING), rest) ? value() : null;
  }

  /// A hint that these keys are about to be looked for.
  void expect(List<byte[]> keys) {
    var numbers = new long[keys.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = numberOf(keys.get(i));
    }
    items.expect(numbers);
  }

  /// Goes to the key, if it is there.
  boolean contains(byte[] key) {
    return items.find(stage(key, NOTHING), rest);
  }

  /// Goes to the first key that is not before this one. Like every move, it returns whether there
  /// is such a key.
  boolean seek(byte[] key) {
    return items.seek(stage(key, NOTHING), rest);
  }

  /// The rank may be the size, from where [#previous] leads to the last key.
  boolean seek(long rank) {
    return entry.exists() && items.seek(rank + 1);
  }

  boolean next() {
    return items.next();
  }

  boolean previous() {
    return entry.exists() && items.previous() && items.number() != KeyHints.MODEL_NUMBER;
  }

  /// How many keys are before this one. It moves the position.
  long rankOf(byte[] key) {
    return seek(key) ? items.rank() - 1 : size();
  }

  byte[] key() {
    return KeyHints.keyOf(items.number(), items.name(), model);
  }

  void copyKeyTo(HeldKey copy) {
    copy.set(items.number(), items.name(), model);
  }

  /// It is good until the handle is next opened or changed.
  long numberOf(byte[] key) {
    return KeyHints.numberOf(key, model);
  }

  /// Orders the key at the position against another, whose [number][#numberOf] mostly settles it.
  int compareTo(long number, byte[] key) {
    long own = items.number();
    if (own != number) {
      return Long.compare(own, number);
    }
    Slice ownRest = items.name();
    int offset = KeyHints.lengthOf(number);
    int common = Math.min(ownRest.length(), key.length - offset);
    for (int i = 0; i < common; i++) {
      int order = Byte.compareUnsigned(ownRest.byteAt(i), key[offset + i]);
      if (order != 0) {
        return order;
      }
    }
    return ownRest.length() - (key.length - offset);
  }

  /// Of a value that is a MessagePack integer.
  int valueAsLength() {
    byte first = items.value().byteAt(0);
    return first >= 0 ? first : OrderedMethod.lengthIn(value());
  }

  byte[] value() {
    return items.value().toByteArray();
  }

  void put(byte[] key, byte[] newValue) {
    announceChange(key);
    if (!entry.exists()) {
      stageModel(key);
      items.put(KeyHints.MODEL_NUMBER, rest, value, Cause.NONE);
    }
    items.put(stage(key, newValue), rest, value, Cause.NONE);
  }

  /// As [#put] of each in turn, but in one change. It must be empty, and the keys must differ.
  void fill(List<Map.Entry<byte[], byte[]>> pairs) {
    pairs.forEach(pair -> announceChange(pair.getKey()));
    var sorted = new ArrayList<>(pairs);
    sorted.sort(Map.Entry.comparingByKey(Arrays::compareUnsigned));
    try (var run = new GrowableBuffer(transaction.store().allocator())) {
      stageModel(pairs.getFirst().getKey());
      Items.append(run, KeyHints.MODEL_NUMBER, rest, value);
      sorted.forEach(pair -> Items.append(run, stage(pair.getKey(), pair.getValue()), rest, value));
      items.openAs(entry, new Slice().wrap(run.address(), run.length()));
    }
  }

  void remove(byte[] key) {
    announceChange(key);
    if (size() == 1 && contains(key)) {
      items.clear(Cause.NONE);
    } else {
      items.remove(stage(key, NOTHING), rest, Cause.NONE);
    }
  }

  /// For a value that only stands for what readers are given, which is about to change. Read views
  /// that have yet to be told what the key held get this instead.
  void announceChange(byte[] key, Supplier<byte[]> former) {
    List<Overlay> overlays = traffic.overlaysAt(place);
    for (Overlay overlay : overlays == null ? List.<Overlay>of() : overlays) {
      if (overlay.tree.equals(opened) && overlay.needs(key)) {
        overlay.remember(key, former.get());
      }
    }
  }

  /// Tells other handles, and read views, of another node's change that is about to be repeated.
  void announce(EffectReader effect) {
    if (traffic.overlaysAt(place) != null) {
      if (effect.kind() == EffectKind.CHANGE_ITEMS) {
        announceItems(effect.bytes());
      } else if (effect.kind() == EffectKind.DELETE && size() == 1 && seek(0)) {
        announceChange(key());
      } else if (effect.kind() != EffectKind.NOTE) {
        announceChange(null);
      }
    }
    traffic.countChange(place); // This handle is no better off than the others.
  }

  /// In constant time.
  void clear() {
    if (entry.exists()) {
      announceChange(null);
    }
    items.clear(Cause.NONE);
  }

  /// Gives all that it holds to another tree, in the place of what that held, in constant time.
  /// Both handles must then be opened again.
  void moveTo(ByteTree target) {
    openedInEra = NO_ERA;
    target.openedInEra = NO_ERA;
    if (entry.exists()) {
      announceChange(null);
      target.announceChange(null);
      entry.moveTo(target.entry);
    } else {
      target.clear();
    }
  }

  @Override
  public void close() {
    items.close();
    name.close();
    staging.close();
  }

  private void find(TreeName tree) {
    openedInEra = NO_ERA;
    name.truncate(0);
    tree.writeTo(name.extend(TreeName.BYTES));
    items.open(entry.find(tree.database(), name.address(), TreeName.BYTES, tree.hash()));
    model = items.first() ? items.value().toByteArray() : NOTHING;
    opened = tree;
    openedInEra = transaction.era();
    place = TreeTraffic.placeOf(tree);
    changesSeen = traffic.changeCount(place);
  }

  /// Tells other handles, and read views, that a key is about to change, or with null all of them.
  private void announceChange(byte @Nullable [] key) {
    changesSeen = traffic.countChange(place);
    List<Overlay> overlays = traffic.overlaysAt(place);
    if (overlays != null) {
      preserve(key, overlays);
    }
  }

  private void announceItems(Slice encoded) {
    var input = new VarintReader();
    var part = new Slice();
    byte[] modelThen = model;
    for (input.wrap(encoded.address(), encoded.length()); input.remaining() > 0; ) {
      long item = Items.read(input);
      if (Items.number(item) == KeyHints.MODEL_NUMBER) {
        modelThen = Items.value(item, part).toByteArray();
      } else {
        announceChange(KeyHints.keyOf(Items.number(item), Items.name(item, part), modelThen));
      }
    }
  }

  private void preserve(byte @Nullable [] key, List<Overlay> overlays) {
    for (Overlay overlay : overlays) {
      if (!overlay.tree.equals(opened)) {
        continue;
      }
      if (key == null) {
        overlay.abortForRebuild();
      } else if (overlay.needs(key)) {
        overlay.remember(key, get(key));
      }
    }
  }

  private void stageModel(byte[] firstKey) {
    model = Arrays.copyOf(firstKey, Math.min(firstKey.length, KeyHints.MAX_MODEL_BYTES));
    stage(model, model);
  }

  /// Returns the key's number, and leaves the rest of it and the value off-heap.
  private long stage(byte[] key, byte[] stagedValue) {
    long number = numberOf(key);
    int restLength = key.length - KeyHints.lengthOf(number);
    staging.clear(KEPT_BYTES);
    long start = staging.extend(restLength + stagedValue.length);
    if (restLength > 0) {
      Memory.copy(key, key.length - restLength, start, restLength);
    }
    if (stagedValue.length > 0) {
      Memory.copy(stagedValue, 0, start + restLength, stagedValue.length);
    }
    rest.wrap(start, restLength);
    value.wrap(start + restLength, stagedValue.length);
    return number;
  }
}
