package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.eviction.AccessStamps;
import io.santoku.engine.item.PackedItems;
import io.santoku.engine.memory.BlockCache;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.Records;
import org.jspecify.annotations.Nullable;

/// A reusable handle on one key, present or not, inside a running [Transaction].
///
/// Every change to a key goes through here, or through a [CollectionValue] opened on it. Those emit
/// effects, record undo and count memory. A change that throws [MemoryExhaustedException] has
/// changed nothing.
///
/// A handle is good until its transaction ends or its key is changed through another handle. The
/// bytes of the key must stay where they are for as long.
public final class Entry {
  public static final int MAX_STRING_BYTES = 512 << 20;

  private final Transaction transaction;
  private final Store store;
  private final BlockCache blocks;
  private final Slice key = new Slice();
  private final Slice value = new Slice();
  private int databaseNumber;
  private long hash;
  private int partition;

  /// Zero while the key does not exist.
  private long record;

  /// An expired record that could not be deleted. A reader would have to wait for that to be safe.
  private long hiddenRecord;

  private boolean wasFoundExpired;

  public Entry(Transaction transaction) {
    this.transaction = transaction;
    this.store = transaction.store();
    this.blocks = transaction.workspace.blocks();
  }

  /// Points this handle at a key, which does not exist if its deadline has passed.
  public Entry find(int databaseNumber, long keyAddress, int keyLength, long hash) {
    findEvenIfExpired(databaseNumber, keyAddress, keyLength, hash);
    wasFoundExpired = record != 0 && transaction.hasExpired(record);
    if (wasFoundExpired) {
      if (mayExpire()) {
        expire();
      } else {
        hiddenRecord = record;
        record = 0;
      }
    }
    return this;
  }

  /// As [#find], for reading what is stored whatever its deadline.
  public Entry findEvenIfExpired(int databaseNumber, long keyAddress, int keyLength, long hash) {
    this.databaseNumber = databaseNumber;
    this.hash = hash;
    partition = Partitions.of(databaseNumber, key.wrap(keyAddress, keyLength), hash);
    Database database = transaction.open(databaseNumber, partition);
    record = database.directory.find(partition, hash, keyAddress, keyLength);
    hiddenRecord = 0;
    return this;
  }

  /// Points this handle at a record of a locked table. It is then good only for one removal.
  Entry at(int databaseNumber, long record, long hash) {
    this.databaseNumber = databaseNumber;
    this.hash = hash;
    this.record = record;
    this.hiddenRecord = 0;
    key.wrap(Records.key(record), Records.keyLength(record));
    partition = Partitions.of(databaseNumber, key, hash);
    return this;
  }

  public boolean exists() {
    return record != 0;
  }

  /// Whether the last [#find] came across the key with its deadline passed.
  public boolean wasFoundExpired() {
    return wasFoundExpired;
  }

  /// The type of an existing key.
  public ValueType type() {
    return Records.type(existingRecord());
  }

  /// Whether the key exists and is of this type.
  public boolean holds(ValueType type) {
    return record != 0 && Records.holds(record, type);
  }

  /// Throws [WrongTypeException] if the key exists and is of another type.
  public Entry expecting(ValueType type) {
    if (record != 0 && !Records.holds(record, type)) {
      throw new WrongTypeException();
    }
    return this;
  }

  public boolean isSameKeyAs(Entry other) {
    return databaseNumber == other.databaseNumber && key.contentEquals(other.key);
  }

  /// The string, empty if the key does not exist. The view is good until the key changes.
  public Slice value() {
    return expecting(ValueType.STRING).exists()
        ? value.wrap(Records.value(record), Records.valueLength(record))
        : value.wrap(0, 0);
  }

  /// Appends every item of an existing collection, expired or not.
  public void appendItemsTo(GrowableBuffer items) {
    if (root() == 0) {
      items.append(
          Records.value(existingRecord()) + PackedItems.HEADER_BYTES,
          Records.valueLength(record) - PackedItems.HEADER_BYTES);
    } else {
      WholeCollections.gather(transaction.newPagedItems().wrap(root()), items);
    }
  }

  /// Unix milliseconds, or [Records#NO_DEADLINE]. The key expires once the clock has passed it.
  public long deadline() {
    return exists() ? Records.deadline(record) : NO_DEADLINE;
  }

  /// The memory that the key and its value take.
  public long footprintBytes() {
    return Records.footprint(existingRecord());
  }

  /// Zero if the eviction policy tracks frequency.
  public long idleSeconds() {
    return stamps().idleSeconds(Records.stamp(existingRecord()));
  }

  /// Zero unless the eviction policy tracks frequency.
  public int frequency() {
    return stamps().frequency(Records.stamp(existingRecord()));
  }

  /// Notes a use, for eviction.
  public void touch() {
    if (exists()) {
      int stamp = Records.stamp(record);
      int used = stamps().used(stamp);
      if (used != stamp) {
        Records.setStamp(record, used);
      }
    }
  }

  /// Makes an existing key look as if it had last been used this long ago, unless the eviction
  /// policy tracks frequency.
  public void setIdleSeconds(long seconds) {
    Records.setStamp(existingRecord(), stamps().idleFor(seconds));
  }

  /// Gives an existing key a frequency from 0 to 255, if the eviction policy tracks that.
  public void setFrequency(int frequency) {
    Records.setStamp(existingRecord(), stamps().withFrequency(frequency));
  }

  /// Counts the lookup as a client's hit or miss.
  public void countRead() {
    transaction.counters.increment(exists() ? StoreCounter.HITS : StoreCounter.MISSES);
  }

  /// Makes the key a string with these bytes, which must not be its own, and this deadline.
  public void setString(Slice bytes, long deadline, Cause cause) {
    setString(bytes, 0, deadline, cause);
  }

  /// As [#setString], for a value that follows from the old one, whose flags it keeps.
  public void updateString(Slice bytes, long deadline, Cause cause) {
    setString(bytes, flags(), deadline, cause);
  }

  void setString(Slice bytes, long flags, long deadline, Cause cause) {
    Effects effects = prepareChange(bytes.length());
    if (holds(ValueType.STRING)
        && mayChangeInPlace()
        && Records.flags(record) == flags
        && Records.fitsDeadline(record, deadline)
        && Records.tryResizeValue(record, bytes.length())) {
      Records.forgetReaders(record);
      Memory.copy(bytes.address(), Records.value(record), bytes.length());
      if (deadline != NO_DEADLINE) {
        table().setDeadline(hash, record, deadline);
      }
    } else {
      long created = create(ValueType.STRING, flags, bytes.length(), deadline);
      Memory.copy(bytes.address(), Records.value(created), bytes.length());
      install(created, false, false);
    }
    if (effects != null) {
      effects.putString(cause, databaseNumber, key, bytes, flags, deadline);
    }
  }

  /// Overwrites part of the string, first creating it or padding it with zeros as needed.
  public void writeRange(int offset, Slice bytes, Cause cause) {
    int oldLength = value().length();
    if (offset > oldLength) {
      transaction.checkGrowth(databaseNumber, offset - oldLength);
    }
    Effects effects = prepareChange(bytes.length());
    int newLength = Math.max(oldLength, Math.addExact(offset, bytes.length()));
    if (!mayChangeInPlace() || !Records.tryResizeValue(record, newLength)) {
      long created = create(ValueType.STRING, flags(), newLength, deadline());
      Memory.copy(value().address(), Records.value(created), oldLength);
      install(created, false, false);
    }
    Records.forgetReaders(record);
    long start = Records.value(record);
    if (offset > oldLength) {
      Memory.zero(start + oldLength, offset - oldLength);
    }
    Memory.copy(bytes.address(), start + offset, bytes.length());
    if (effects != null) {
      effects.writeRange(cause, databaseNumber, key, offset, bytes);
    }
  }

  /// Gives an existing key a deadline, or with [Records#NO_DEADLINE] takes it away.
  public void setDeadline(long deadline, Cause cause) {
    Effects effects = prepareChange(0);
    if (mayChangeInPlace() && Records.fitsDeadline(record, deadline)) {
      table().setDeadline(hash, record, deadline);
    } else {
      install(createSharingValue(record, deadline, Records.version(existingRecord())), true, true);
    }
    if (effects != null) {
      effects.setDeadline(cause, databaseNumber, key, deadline);
    }
  }

  /// Deletes an existing key.
  public void delete(Cause cause) {
    Effects effects = prepareChange(0);
    long spare = takeSpare();
    // First, because the key's bytes may be the record's own.
    if (effects != null) {
      effects.delete(cause, databaseNumber, key);
    }
    remove(false, spare);
  }

  /// Gives an existing key's value and deadline to another key. A large value is not copied.
  public void moveTo(Entry target) {
    if (existingRecord() == target.record) {
      throw new IllegalArgumentException("a key cannot move onto itself");
    }
    transaction.transfers.prepareMove(this, target);
    UnsavedCollection unsaved = unsavedCollection();
    if (unsaved != null && transaction.undoLog() != null) {
      unsaved.saveRest(transaction); // It could not follow the key back.
    }
    long spare = takeSpare();
    try {
      target.install(target.createSharingValue(existingRecord(), deadline(), 0), false, true);
    } catch (MemoryExhaustedException full) {
      if (spare != 0) {
        transaction.workspace.useSpare(spare);
      }
      throw full;
    }
    remove(true, spare);
    target.keepFieldsDue();
    if (unsaved != null) {
      unsaved.lock = Partitions.lockOf(target.databaseNumber, target.partition);
    }
    transaction.transfers.recordMove(this, target);
  }

  /// Gives a copy of an existing key's value and deadline to another key.
  public void copyTo(Entry target) {
    transaction.transfers.prepareCopy(this, target);
    if (Records.isPaged(existingRecord())) {
      target.installPaged(type(), transaction.pagedValues.copyOf(root()), deadline());
    } else {
      int length = Records.valueLength(record);
      long created = target.create(type(), flags(), length, deadline());
      Memory.copy(Records.value(record), Records.value(created), length);
      target.install(created, false, false);
    }
    target.keepFieldsDue();
    transaction.transfers.recordCopy(this, target);
  }

  /// Gives one more cause for the change that was just made, or is about to be.
  public void note(Cause cause) {
    Effects effects = transaction.prepareNote(databaseNumber, partition, key.length());
    if (effects != null) {
      effects.note(cause, databaseNumber, key);
    }
  }

  /// Whether what has expired here may be deleted now. A reader lacks the locks of a [KeyRule].
  boolean mayExpire() {
    return store.mayDelete(databaseNumber)
        && (store.ruleOf(databaseNumber, key) == null || transaction.enforcement.isInScope());
  }

  void expire() {
    delete(Cause.EXPIRED);
    transaction.counters.increment(StoreCounter.EXPIRED_KEYS);
  }

  int databaseNumber() {
    return databaseNumber;
  }

  long hash() {
    return hash;
  }

  Slice key() {
    return key;
  }

  /// Zero while the key does not exist.
  long record() {
    return record;
  }

  long flags() {
    return exists() ? Records.flags(record) : 0;
  }

  /// It is no change of the data, so it has no effect, and it may outlast an undo.
  void setVersion(long version) {
    if (!Records.trySetVersion(existingRecord(), version)) {
      transaction.prepareUnrecordedChange();
      preserve();
      install(createSharingValue(record, deadline(), version), true, true);
    }
  }

  /// Zero unless the key holds a paged collection.
  long root() {
    return record != 0 && Records.isPaged(record) ? Records.value(record) : 0;
  }

  /// What a capture has yet to save of a paged collection. Ask after [#prepareChange].
  @Nullable UnsavedCollection unsavedCollection() {
    Capture capture = store.capture;
    return capture == null || root() == 0 ? null : capture.unsavedCollection(root());
  }

  /// Makes the key hold a paged collection. If that fails, the collection is disposed of.
  void installPaged(ValueType type, long root, long deadline) {
    long created;
    try {
      created = Records.createPaged(blocks, key.address(), key.length(), type, root, deadline);
    } catch (MemoryExhaustedException full) {
      transaction.pagedValues.dispose(root);
      throw full;
    }
    install(stamped(created), false, false);
  }

  /// Has the expirer come for the fields of a hash that is new at this key.
  void keepFieldsDue() {
    keepDue(Records.fieldDeadline(record));
  }

  void keepDue(long fieldDeadline) {
    if (fieldDeadline != NO_DEADLINE) {
      table().keepDue(hash, fieldDeadline);
      noteDeadline(fieldDeadline);
    }
  }

  @Nullable Effects prepareChange(int payloadBytes) {
    KeyRule rule = store.ruleOf(databaseNumber, key);
    if (rule != null) {
      transaction.enforcement.beforeChange(rule, key);
    }
    if (hiddenRecord != 0) {
      record = hiddenRecord;
      hiddenRecord = 0;
      expire();
    }
    if (record == 0) {
      note(Cause.NEW);
    } else {
      preserve();
    }
    return transaction.prepareChange(databaseNumber, partition, (long) key.length() + payloadBytes);
  }

  private void preserve() {
    Capture capture = store.capture;
    if (capture != null) {
      capture.preserve(store.database(databaseNumber), record, transaction);
    }
  }

  boolean mayChangeInPlace() {
    return exists()
        && transaction.undoLog() == null
        && (store.capture == null
            || !store.allocator.isPinned(Records.value(record), Records.valueLength(record)));
  }

  /// A record for this key, whose value the caller is to fill in.
  long create(ValueType type, long flags, int valueLength, long deadline) {
    if (valueLength > MAX_STRING_BYTES) {
      throw new IllegalArgumentException("string of " + valueLength + " bytes");
    }
    return stamped(
        Records.create(blocks, key.address(), key.length(), type, flags, valueLength, deadline));
  }

  private long stamped(long created) {
    Records.setStamp(created, exists() ? Records.stamp(record) : firstStamp());
    return created;
  }

  private int firstStamp() {
    AccessStamps stamps = stamps();
    return stamps.remembersEvictions() && table().hasGhost(hash)
        ? stamps.returning()
        : stamps.fresh();
  }

  private long createSharingValue(long source, long deadline, long version) {
    return Records.createSharingValue(
        blocks, key.address(), key.length(), source, deadline, version);
  }

  /// Makes `created` the key's record. If that fails, `created` is freed.
  void install(long created, boolean valueHandedOn, boolean valueBorrowed) {
    Records.setMark(created, store.database(databaseNumber).mark);
    try {
      exchange(created, valueHandedOn, valueBorrowed, 0);
    } catch (MemoryExhaustedException full) {
      RecordChange.free(transaction, created, valueBorrowed);
      throw full;
    }
    noteDeadline(deadline());
  }

  private void remove(boolean valueHandedOn, long spare) {
    exchange(0, valueHandedOn, false, spare);
  }

  private void exchange(long created, boolean valueHandedOn, boolean valueBorrowed, long spare) {
    Database database = store.database(databaseNumber);
    KeyTable table = table();
    transaction.meter.countNewData(
        databaseNumber, RecordChange.exchange(transaction, database, table, hash, record, created));
    UndoLog undoLog = transaction.undoLog();
    if (undoLog == null) {
      RecordChange.free(transaction, record, valueHandedOn);
    } else {
      undoLog.add(
          new RecordChange(
              transaction,
              database,
              table,
              hash,
              record,
              created,
              valueHandedOn,
              valueBorrowed,
              spare));
    }
    record = created;
  }

  private long takeSpare() {
    existingRecord();
    return transaction.undoLog() == null ? 0 : transaction.workspace.takeSpare();
  }

  private void noteDeadline(long deadline) {
    Database database = store.database(databaseNumber);
    if (!database.hasHadDeadlines && deadline != NO_DEADLINE) {
      database.hasHadDeadlines = true;
    }
  }

  KeyTable table() {
    return store.table(databaseNumber, partition);
  }

  private AccessStamps stamps() {
    return store.stamps(databaseNumber);
  }

  long existingRecord() {
    if (record == 0) {
      throw new IllegalStateException("the key does not exist");
    }
    return record;
  }
}
