package io.santoku.engine;

import io.santoku.engine.lock.LockSet;
import io.santoku.engine.lock.PartitionLocks;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Holds one transaction's changes to the [KeyRule]s.
///
/// Every change to a key begins in [Entry#prepareChange], which tells of those under a rule. They
/// are made undoably, inside a *scope* such as one command. At its end each rule sees what has
/// become of its keys, and either follows or has the whole scope undone. No handler knows of this.
public final class Enforcement {
  private static final long MAX_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private record Key(KeyRule rule, ByteBuffer name) {}

  private final Transaction transaction;
  private final Map<Key, KeyRule.Change> changed = new LinkedHashMap<>();
  private long heapBytes;
  private boolean isInScope;

  Enforcement(Transaction transaction) {
    this.transaction = transaction;
  }

  /// The only way to change a key that is under a [KeyRule], whose locks it needs. The changes are
  /// judged as a whole, and made [atomically][Transaction#atomically].
  ///
  /// @throws KeyRuleException if a rule refuses what they come to
  public void enforcing(Runnable changes) {
    run(changes, true);
  }

  /// As [#enforcing], for a reader that holds a rule's locks, and only deletes what has expired of
  /// one key.
  ///
  /// @throws LockBusyException if it cannot wait for the key's partition
  public void expiring(long keyHash, Runnable deletions) {
    int partition = PartitionLocks.partitionOf(keyHash);
    if (!transaction.isDynamic() && !transaction.tryToLock(partition)) {
      throw new LockBusyException(partition);
    }
    run(deletions, false);
  }

  /// Whether the rules by which the transaction chose its locks are still the store's.
  @SuppressWarnings("ReferenceEquality")
  public boolean isUnder(@Nullable KeyRules rules) {
    return transaction.store().keyRules == rules;
  }

  /// Replaces the store's rules, unless it is undone. For a dynamic transaction, which then holds
  /// every partition.
  public void setKeyRules(List<? extends KeyRule> rules) {
    Store store = transaction.store();
    for (int partition = 0; partition < PartitionLocks.PARTITIONS; partition++) {
      transaction.access(0, partition);
    }
    if (!store.isFollower()) {
      KeyRuleMarker.set(transaction, !rules.isEmpty());
    }
    KeyRules before = store.keyRules;
    if (transaction.isUndoable()) {
      transaction.whenUndone(() -> store.keyRules = before);
    }
    store.keyRules = rules.isEmpty() ? null : new KeyRules(rules);
  }

  boolean isInScope() {
    return isInScope;
  }

  /// A scope inside another is part of that one.
  void run(Runnable changes, boolean isRefusable) {
    if (isInScope) {
      changes.run();
      return;
    }
    transaction.atomically(() -> {
      isInScope = true;
      try {
        changes.run();
        follow(isRefusable);
      } finally {
        isInScope = false;
        changed.clear();
        heapBytes = 0;
      }
    });
  }

  /// For the store's own deletions, which learn of a key only under its lock. Returns whether the
  /// transaction holds the rule's locks too.
  boolean tryToLock(KeyRule rule) {
    var wanted = new LockSet();
    rule.addLocks(wanted);
    for (int i = 0; i < wanted.size(); i++) {
      if (!transaction.tryToLock(wanted.get(i))) {
        return false;
      }
    }
    return true;
  }

  void beforeChange(KeyRule rule, Slice key) {
    if (transaction.repeatsEffects()) {
      if (transaction.isDynamic() && transaction.store().role() != Role.REBUILDING) {
        rule.beforeReplay(transaction, KeyRule.nameOf(key));
      }
      return;
    } else if (!isInScope) {
      throw new IllegalStateException("a key of " + rule.name() + " is changed unenforced");
    }
    byte[] name = KeyRule.nameOf(key);
    var which = new Key(rule, ByteBuffer.wrap(name));
    if (changed.containsKey(which)) {
      return;
    } else if (heapBytes > MAX_HEAP_BYTES) {
      throw new MemoryExhaustedException(
          "the command changes too many rows: they would take over an eighth of the Java heap");
    }
    KeyRule.Change change = rule.beforeChange(transaction, name);
    changed.put(which, change);
    heapBytes += change.heapBytes();
  }

  /// Deletions first, so that a key which is renamed does not clash with itself.
  private void follow(boolean isRefusable) {
    var rest = new ArrayList<KeyRule.Change>();
    for (KeyRule.Change change : changed.values()) {
      if (changed.size() > 1 && change.hasDeletedKey()) {
        change.follow(isRefusable);
      } else {
        rest.add(change);
      }
    }
    rest.forEach(change -> change.follow(isRefusable));
  }
}
