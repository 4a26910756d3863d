package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Slice;

/// A set of members.
public final class SetValue extends CollectionValue {
  public SetValue(Transaction transaction) {
    super(transaction, ValueType.SET);
  }

  /// Throws [WrongTypeException] if the key holds something else.
  public SetValue open(Entry entry) {
    editor.open(entry);
    return this;
  }

  public SetValue draft() {
    close();
    return this;
  }

  public boolean find(Slice member) {
    return findName(member);
  }

  /// Returns whether it is new.
  public boolean add(Slice member, Cause cause) {
    return editor.put(Items.NO_NUMBER, member, nothing, cause);
  }

  /// Returns whether it was there.
  public boolean remove(Slice member, Cause cause) {
    return editor.remove(Items.NO_NUMBER, member, cause);
  }

  /// Goes to each of a few members in turn and runs `visitor`, which must not move or change
  /// anything. Returns the next cursor; a scan starts and ends at zero, and shows every member that
  /// is there throughout at least once.
  public long scan(long cursor, Runnable visitor) {
    return scanNames(cursor, visitor);
  }

  /// Goes to any member, each about as likely as the others.
  public boolean random() {
    return !isEmpty() && moveTo(editor.form().random());
  }
}
