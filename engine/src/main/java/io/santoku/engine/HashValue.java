package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;

/// Fields with values, each of which may have a deadline.
///
/// Opening it deletes the fields that have expired. If those are too many for one command, or the
/// store may not delete now, the rest are hidden.
public final class HashValue extends CollectionValue {
  private static final int MAX_EXPIRED_ON_OPENING = 256;
  private static final int RANDOM_TRIES = 64;

  private final Transaction transaction;

  private boolean hasHiddenFields;

  /// The first field that is not hidden, once [#random] has had to walk there, or zero.
  private long firstLiveSlot;

  public HashValue(Transaction transaction) {
    super(transaction, ValueType.HASH);
    this.transaction = transaction;
  }

  /// Throws [WrongTypeException] if the key holds something else.
  public HashValue open(Entry entry) {
    expireFieldsOf(entry, MAX_EXPIRED_ON_OPENING);
    return this;
  }

  public HashValue draft() {
    close();
    return this;
  }

  @Override
  public long size() {
    return super.size() - (hides() ? editor.form().countDue(transaction.nowMillis()) : 0);
  }

  @Override
  public boolean first() {
    return super.first() && (isLive() || next());
  }

  @Override
  public boolean next() {
    while (super.next()) {
      if (isLive()) {
        return true;
      }
    }
    return false;
  }

  public boolean find(Slice field) {
    return findName(field) && isLive();
  }

  public Slice value() {
    return itemValue();
  }

  /// Unix milliseconds, or [Records#NO_DEADLINE].
  public long deadline() {
    return itemNumber();
  }

  /// Whether any field has a deadline.
  public boolean hasDeadlines() {
    return editor.form().firstDue() != 0;
  }

  /// Returns whether the field is new.
  public boolean put(Slice field, Slice value, long deadline, Cause cause) {
    firstLiveSlot = 0;
    boolean wasHidden = hides() && findName(field) && !isLive();
    return editor.put(deadline, field, value, cause) || wasHidden;
  }

  /// Returns whether it was there.
  public boolean remove(Slice field, Cause cause) {
    firstLiveSlot = 0;
    return (!hides() || find(field)) && editor.remove(Items.NO_NUMBER, field, cause);
  }

  /// As [SetValue#scan].
  public long scan(long cursor, Runnable visitor) {
    return scanNames(
        cursor,
        () -> {
          if (isLive()) {
            visitor.run();
          }
        });
  }

  /// Goes to any field, each about as likely as the others unless nearly all are hidden.
  public boolean random() {
    if (super.size() == 0) {
      return false;
    }
    for (int tries = 0; tries < RANDOM_TRIES; tries++) {
      if (moveTo(editor.form().random()) && isLive()) {
        return true;
      }
    }
    if (firstLiveSlot == 0 && first()) {
      firstLiveSlot = slot();
    }
    return moveTo(firstLiveSlot);
  }

  /// Opens a hash, and returns how many of its expired fields it has deleted.
  int expireFieldsOf(Entry entry, int limit) {
    editor.open(entry);
    firstLiveSlot = 0;
    int deleted = 0;
    for (hasHiddenFields = isDue(entry);
        hasHiddenFields && deleted < limit && entry.mayExpire();
        deleted++) {
      moveTo(editor.form().firstDue());
      editor.remove(Items.NO_NUMBER, name(), Cause.HEXPIRED);
      transaction.counters.increment(StoreCounter.EXPIRED_FIELDS);
      hasHiddenFields = isDue(entry);
    }
    return deleted;
  }

  private boolean isDue(Entry entry) {
    return entry.exists() && transaction.hasPassed(Records.fieldDeadline(entry.record()));
  }

  private boolean hides() {
    return hasHiddenFields && !editor.isDraft();
  }

  private boolean isLive() {
    return !hides() || !transaction.hasPassed(deadline());
  }
}
