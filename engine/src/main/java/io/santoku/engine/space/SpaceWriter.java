package io.santoku.engine.space;

import io.santoku.engine.Transaction;
import io.santoku.engine.space.SpaceHooks.Operation;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The requests that change a space. Each makes one change, whole or not at all, of one tuple.
public final class SpaceWriter {
  /// How deep triggers may write in turn.
  private static final int MAX_DEPTH = 3;

  /// Hears of each change that a request has made, before the triggers that follow it.
  public interface Observer {
    void changed(Space space, byte @Nullable [] old, byte @Nullable [] replacement);
  }

  private final Spaces spaces;
  private final @Nullable ShardGuard guard;
  private @Nullable Observer observer;
  private int depth;

  SpaceWriter(Spaces spaces) {
    this.spaces = spaces;
    this.guard = spaces.catalog.guard;
  }

  /// Like the others, it returns the tuple as it was stored, unless a trigger chose to store none.
  public byte @Nullable [] insert(Space space, byte[] tuple) {
    return store(space, tuple, Operation.INSERT);
  }

  public byte @Nullable [] replace(Space space, byte[] tuple) {
    return store(space, tuple, Operation.REPLACE);
  }

  /// Returns the tuple that was there, if any.
  public byte @Nullable [] delete(Space space, Index index, byte[] key) {
    admit(space);
    byte[] old = spaces.find(space, index, key);
    if (old == null) {
      return null;
    }
    byte[] primaryKey = primaryKeyOf(space, old);
    change(space, primaryKey, old, null, Operation.DELETE);
    boolean wasSpared =
        spaces.catalog.hasTriggers(space) && spaces.tupleWith(space, primaryKey) != null;
    return wasSpared ? null : old;
  }

  /// `update` makes the new tuple out of the old, if there is one.
  public byte @Nullable [] update(
      Space space, Index index, byte[] key, UnaryOperator<byte[]> update) {
    admit(space);
    byte[] old = spaces.find(space, index, key);
    if (old == null) {
      return null;
    }
    byte[] updated = checked(space, update.apply(old));
    byte[] primaryKey = primaryKeyOf(space, old);
    byte[] newKey = primaryKeyOf(space, updated);
    if (!Arrays.equals(primaryKey, newKey)) {
      boolean isTaken = spaces.tupleWith(space, newKey) != null;
      throw (isTaken ? ErrorCode.TUPLE_FOUND : ErrorCode.CANT_UPDATE_PRIMARY_KEY)
          .with(space.index(0).name(), space.name());
    }
    return change(space, primaryKey, old, updated, Operation.UPDATE);
  }

  /// As in Tarantool, an update that would change the primary key is left out, without an error.
  public void upsert(Space space, byte[] tuple, UnaryOperator<byte[]> update) {
    admit(space);
    space.index(0);
    byte[] primaryKey = primaryKeyOf(space, checkedAsNew(space, tuple));
    byte[] old = spaces.tupleWith(space, primaryKey);
    byte[] updated = old == null ? tuple : checked(space, update.apply(old));
    if (Arrays.equals(primaryKey, primaryKeyOf(space, updated))) {
      change(space, primaryKey, old, updated, Operation.UPSERT);
    }
  }

  public void setObserver(@Nullable Observer observer) {
    this.observer = observer;
  }

  /// Throws unless the tuple could be stored, as far as its own fields tell.
  public void check(Space space, byte[] tuple) {
    checked(space, tuple);
  }

  /// For the server's own rows: with no check of rights, no trigger and no change of the schema.
  void put(Space space, byte[] tuple) {
    spaces.checkRole(space);
    byte[] primaryKey = primaryKeyOf(space, tuple);
    apply(space, primaryKey, spaces.tupleWith(space, primaryKey), tuple);
  }

  /// As [#put] of each, for rows of a system space that agree in no unique key. If the space is
  /// empty, each index is written whole.
  void putAll(Space space, List<byte[]> tuples) {
    spaces.checkRole(space);
    if (spaces.primaryTree.open(space.tree(0)).size() > 0) {
      tuples.forEach(tuple -> put(space, tuple));
      return;
    }
    for (Index index : space.indexes()) {
      var pairs =
          tuples.stream()
              .map(tuple -> OrderedMethod.pairOf(index, primaryKeyOf(space, tuple), tuple))
              .toList();
      spaces.primaryTree.open(space.tree(index.id())).fill(pairs);
    }
  }

  /// As [#put], to delete.
  void erase(Space space, byte[] key) {
    spaces.checkRole(space);
    byte[] old = spaces.find(space, space.index(0), key);
    if (old != null) {
      apply(space, primaryKeyOf(space, old), old, null);
    }
  }

  /// As [#erase], by the encoded key of a tuple that is there. The caller undoes a failure.
  void expire(Space space, byte[] primaryKey) {
    apply(space, primaryKey, spaces.tupleWith(space, primaryKey), null);
  }

  IndexMethod.Indexed indexed(Index index, byte[] tuple, byte[] primaryKey) {
    return new IndexMethod.Indexed(
        index.functionId() == 0 ? List.of(tuple) : FunctionKeys.of(spaces.hooks(), index, tuple),
        primaryKey);
  }

  private byte @Nullable [] store(Space space, byte[] given, Operation operation) {
    admit(space);
    Index primary = space.index(0);
    byte[] tuple = checkedAsNew(space, spaces.sequences().fillIn(space, given));
    byte[] primaryKey = primaryKeyOf(space, tuple);
    if (operation == Operation.REPLACE && isPlain(space)) {
      spaces.primaryTree.open(space.tree(0)).put(primaryKey, tuple);
      return tuple;
    }
    byte[] old = spaces.tupleWith(space, primaryKey);
    if (old != null && operation == Operation.INSERT && !spaces.catalog.hasTriggers(space)) {
      throw ErrorCode.TUPLE_FOUND.with(primary.name(), space.name());
    }
    return change(space, primaryKey, old, tuple, operation);
  }

  private byte @Nullable [] change(
      Space space,
      byte[] primaryKey,
      byte @Nullable [] old,
      byte @Nullable [] replacement,
      Operation operation) {
    if (isPlain(space)) {
      apply(space, primaryKey, old, replacement);
      return replacement;
    }
    if (space.isSystem() && (spaces.isReadOnly(space) || isForHome())) {
      // An application that sets a format at every start can so run on a replica too.
      if (areSame(old, replacement)) {
        return old;
      }
      throw isForHome() ? ShardGuard.cannotDefine() : WriteRefusals.ofReplica(spaces.catalog.store);
    }
    if (depth > MAX_DEPTH) {
      throw ErrorCode.SUB_STMT_MAX.with();
    }
    Transaction.Savepoint before = spaces.transaction.makeUndoable();
    depth++;
    try {
      return spaces.catalog.hasTriggers(space)
          ? changeWithTriggers(space, primaryKey, old, replacement, operation)
          : changeAll(space, primaryKey, old, replacement);
    } catch (RuntimeException failure) {
      spaces.transaction.rollBackTo(before);
      throw failure;
    } finally {
      depth--;
    }
  }

  private byte @Nullable [] changeWithTriggers(
      Space given,
      byte[] primaryKey,
      byte @Nullable [] found,
      byte @Nullable [] wanted,
      Operation operation) {
    byte[] replacement = spaces.hooks().beforeReplace(given, found, wanted, operation);
    // The trigger may have changed anything.
    Space space = spaces.schema().space(given.id());
    byte[] old = spaces.tupleWith(space, primaryKey);
    if (Arrays.equals(replacement, old) && (old == null || !Arrays.equals(replacement, wanted))) {
      return null;
    }
    byte[] key = primaryKey;
    if (replacement != null && old == null) {
      key = primaryKeyOf(space, checkedAsNew(space, replacement));
      old = spaces.tupleWith(space, key);
    } else if (replacement != null) {
      checkSameKey(space, key, checked(space, replacement));
    }
    if (operation == Operation.INSERT && old != null && Arrays.equals(replacement, wanted)) {
      throw ErrorCode.TUPLE_FOUND.with(space.index(0).name(), space.name());
    }
    changeAll(space, key, old, replacement);
    if (spaces.catalog.hasTriggers(space)) {
      spaces.hooks().afterReplace(space, old, replacement, operation);
    }
    return replacement;
  }

  private byte @Nullable [] changeAll(
      Space space, byte[] primaryKey, byte @Nullable [] old, byte @Nullable [] replacement) {
    if (space.isSystem()) {
      var change = new SchemaChange(spaces, old, replacement);
      change.checkAccess(space);
      Schema before = spaces.schema();
      apply(space, primaryKey, old, replacement);
      change.follow(space);
      VersionLog versions = spaces.catalog.versions;
      if (versions != null && !spaces.changesOwnSchema && !areSame(old, replacement)) {
        versions.record(spaces, before, new RowChange(space.id(), old, replacement));
      }
    } else {
      apply(space, primaryKey, old, replacement);
    }
    if (observer != null) {
      observer.changed(space, old, replacement);
    }
    return replacement;
  }

  private void apply(
      Space space, byte[] primaryKey, byte @Nullable [] old, byte @Nullable [] replacement) {
    if (space.isOverKeys()) {
      spaces.hashRows().write(space, old, replacement);
      return;
    }
    for (int i = 1; i < space.indexes().size(); i++) {
      Index index = space.indexes().get(i);
      reindex(index, space.tree(index.id()), primaryKey, old, replacement);
    }
    IndexBuild build = buildOf(space);
    if (build != null) {
      build.follow(spaces, primaryKey, old, replacement);
    }
    if (replacement == null) {
      spaces.primaryTree.open(space.tree(0)).remove(primaryKey);
    } else {
      spaces.primaryTree.open(space.tree(0)).put(primaryKey, replacement);
    }
  }

  void reindex(
      Index index,
      TreeName tree,
      byte[] primaryKey,
      byte @Nullable [] old,
      byte @Nullable [] replacement) {
    // Both first, since a function may use the handles.
    IndexMethod.Indexed out = old == null ? null : indexed(index, old, primaryKey);
    IndexMethod.Indexed in = replacement == null ? null : indexed(index, replacement, primaryKey);
    if (old != null
        && replacement != null
        && index.functionId() == 0
        && Keys.areUnchanged(index, old, replacement)) {
      return;
    }
    spaces.secondaryTree.open(tree);
    if (out != null) {
      index.type().method.remove(spaces.secondaryTree, index, out);
    }
    if (in != null) {
      index.type().method.add(spaces.secondaryTree, index, in);
    }
  }

  /// Whether a change is one step, which needs no undo.
  private boolean isPlain(Space space) {
    return observer == null
        && space.indexes().size() == 1
        && !space.isSystem()
        && !space.isOverKeys()
        && !spaces.catalog.hasTriggers(space)
        && buildOf(space) == null;
  }

  private @Nullable IndexBuild buildOf(Space space) {
    return spaces.catalog.builds.isEmpty() ? null : spaces.catalog.builds.get(space.id());
  }

  private void admit(Space space) {
    if (!space.isSystem()) {
      spaces.checkRole(space);
    }
    spaces.access().checkWrite(space);
    spaces.checkKeys(space, true);
    if (space.isView()) {
      throw ErrorCode.VIEW_IS_RO.with(space.name());
    }
    if (guard != null) {
      guard.checkWrite(space);
    }
    spaces.catchUp(space);
  }

  /// Whether a change of the schema is one that this store, a shard's, must leave to the home.
  private boolean isForHome() {
    return spaces.catalog.isOfShard() && !spaces.changesOwnSchema;
  }

  /// For a tuple that brings its own primary key. An update keeps that, and so the shard key.
  private byte[] checkedAsNew(Space space, byte[] tuple) {
    checked(space, tuple);
    if (guard != null) {
      guard.checkPlace(space, tuple);
    }
    return tuple;
  }

  private byte[] checked(Space space, byte[] tuple) {
    if (tuple.length > spaces.catalog.maxTupleBytes()) {
      throw ErrorCode.MEMTX_MAX_TUPLE_SIZE.with(tuple.length);
    }
    space.format().check(tuple);
    space.tupleChecks.check(spaces.catalog, space, tuple);
    return tuple;
  }

  /// Of two rows of a system space, whose maps may be in any order.
  private static boolean areSame(byte @Nullable [] old, byte @Nullable [] replacement) {
    return old != null && replacement != null && Row.of(old).equals(Row.of(replacement));
  }

  private void checkSameKey(Space space, byte[] primaryKey, byte[] tuple) {
    if (!Arrays.equals(primaryKey, primaryKeyOf(space, tuple))) {
      throw ErrorCode.CANT_UPDATE_PRIMARY_KEY.with(space.index(0).name(), space.name());
    }
  }

  private byte[] primaryKeyOf(Space space, byte[] tuple) {
    return spaces.foreseen.ofTuple(space.index(0), tuple);
  }
}
