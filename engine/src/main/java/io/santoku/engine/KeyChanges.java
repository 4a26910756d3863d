package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.EffectKind;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;
import io.santoku.engine.table.Records;
import org.jspecify.annotations.Nullable;

/// A cursor over what a committing transaction has changed, in order: its effects, key by key.
public final class KeyChanges {
  public enum Kind {
    KEY,
    FLUSH,
    /// Each of the two databases is a change of its own.
    SWAP
  }

  private final Transaction transaction;
  private final EffectBuffer effects;
  private final EffectReader effect = new EffectReader();
  private final RecordList candidates = new RecordList();
  private long position;

  /// Whether it is on the second key or database of its effect.
  private boolean isOnTarget;

  private boolean hasTarget;

  KeyChanges(Transaction transaction, EffectBuffer effects) {
    this.transaction = transaction;
    this.effects = effects;
  }

  /// The journal position that must be safe before anyone may learn of these changes.
  public long position() {
    return position;
  }

  /// Whether they only bring back data that the store has had before.
  public boolean areOfRebuild() {
    return transaction.store().role() == Role.REBUILDING;
  }

  /// See [Transaction#setAuthor].
  public @Nullable Object author() {
    return transaction.author();
  }

  /// For a listener that reads what the changed keys now hold. It must change nothing.
  public Transaction transaction() {
    return transaction;
  }

  /// Starts a reader on the effects themselves, among which are those on the system database.
  public void showTo(EffectReader reader) {
    reader.wrap(effects.address(), effects.length());
  }

  /// It passes over changes to the system database.
  public boolean next() {
    while (advance()) {
      if (database() >= 0) {
        return true;
      }
    }
    return false;
  }

  public Kind kind() {
    return switch (effect.kind()) {
      case FLUSH -> Kind.FLUSH;
      case SWAP -> Kind.SWAP;
      default -> Kind.KEY;
    };
  }

  public int database() {
    return isOnTarget ? (int) effect.number() : effect.database();
  }

  public Slice key() {
    return isOnTarget ? effect.bytes() : effect.key();
  }

  public long keyHash() {
    return transaction.store().hash(key().address(), key().length());
  }

  public Cause cause() {
    if (effect.kind() != EffectKind.MOVE) {
      return effect.kind() == EffectKind.COPY ? Cause.COPY_TO : effect.cause();
    }
    if (effect.database() == effect.number()) {
      return isOnTarget ? Cause.RENAME_TO : Cause.RENAME_FROM;
    }
    return isOnTarget ? Cause.MOVE_TO : Cause.MOVE_FROM;
  }

  /// Whether it is only to a stream's groups or counters, which Redis does not count as a change of
  /// the key. Whatever adds or removes entries has one change that says so.
  public boolean isBookkeeping() {
    return effect.changesItemsOf(ValueType.STREAM)
        && switch (effect.cause()) {
          case XADD, XTRIM, XDEL -> false;
          default -> true;
        };
  }

  /// What the key with this hash holds now, or null. It must be among those changed.
  public @Nullable ValueType typeOf(int database, long keyHash) {
    KeyTable table =
        transaction.store().database(database).tables[PartitionLocks.partitionOf(keyHash)];
    if (table == null) {
      return null;
    }
    candidates.clear();
    table.collectCandidates(keyHash, candidates);
    for (int i = 0; i < candidates.size(); i++) {
      long record = candidates.get(i);
      if (table.hashOf(record) == keyHash) {
        return transaction.hasExpired(record) ? null : Records.type(record);
      }
    }
    return null;
  }

  void setPosition(long position) {
    this.position = position;
  }

  void rewind() {
    effect.wrap(effects.address(), effects.length());
    hasTarget = false;
  }

  private boolean advance() {
    if (hasTarget && !isOnTarget) {
      isOnTarget = true;
      return true;
    }
    boolean found = effect.next();
    hasTarget = found && effect.kind().hasSecondDatabase();
    isOnTarget = hasTarget && effect.kind() == EffectKind.COPY;
    return found;
  }
}
