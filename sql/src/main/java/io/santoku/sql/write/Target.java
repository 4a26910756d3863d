package io.santoku.sql.write;

import io.santoku.engine.space.Index;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SpaceWriter;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Definition.CreateTrigger.Event;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.expression.Interruption;
import io.santoku.sql.plan.IndexChoice;
import io.santoku.sql.query.Compilation;
import io.santoku.sql.value.Tuples;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Makes one kind of change to the rows of a table or a view, with all that SQL adds to a write to
/// a space: conversions, `NOT NULL`, what to do on a conflict, triggers and foreign keys.
final class Target {
  /// Computes the new values of a row.
  interface Assigner {
    /// `row` has the tuple's values, and takes those that change.
    void assign(byte[] tuple, @Nullable Object[] row);
  }

  private static final Set<Integer> CONFLICTS =
      Set.of(
          ErrorCode.TUPLE_FOUND.number(),
          ErrorCode.CK_CONSTRAINT_FAILED.number(),
          ErrorCode.CANT_UPDATE_PRIMARY_KEY.number());

  private final Space space;
  private final Event event;
  private final Columns columns;
  private final int[] fields;
  private final List<Definition.CreateTrigger> definitions;
  private final boolean isView;

  // Set while the statement is compiled, and not after.
  private List<Trigger> before = List.of();
  private List<Trigger> after = List.of();
  private @Nullable References references;
  private @Nullable Target remover;

  Target(Compilation compilation, Space space, Event event, List<Integer> updated) {
    this.space = space;
    this.event = event;
    this.columns = new Columns(compilation, space);
    this.fields =
        event == Event.UPDATE
            ? updated.stream().mapToInt(Integer::intValue).toArray()
            : IntStream.range(0, columns.count()).toArray();
    this.isView = space.viewSql() != null;
    // From the last name to the first, as Tarantool does after a restart.
    this.definitions =
        space.triggers().reversed().stream()
            .map(trigger -> compilation.parse(trigger.sql()))
            .filter(Definition.CreateTrigger.class::isInstance)
            .map(Definition.CreateTrigger.class::cast)
            .filter(this::isSetOff)
            .toList();
    if (isView && definitions.isEmpty()) {
      throw ErrorCode.ALTER_SPACE.with(space.name(), "space is a view");
    }
    compilation.write(space);
  }

  Columns columns() {
    return columns;
  }

  void link(Targets targets) {
    List<Trigger> triggers =
        definitions.stream().map(definition -> new Trigger(targets, space, definition)).toList();
    before = triggers.stream().filter(Trigger::isBefore).toList();
    after = triggers.stream().filter(trigger -> !trigger.isBefore()).toList();
    var all = new References(targets, space, event, this::isSet);
    references = all.isEmpty() ? null : all;
  }

  void prepareToReplace(Targets targets) {
    if (event != Event.DELETE && !isView) {
      remover = targets.of(space, Event.DELETE, List.of());
    }
  }

  /// Whether its changes set off no others.
  boolean isPlain() {
    return before.isEmpty() && after.isEmpty() && references == null;
  }

  /// It may change the row.
  void insert(Writing writing, @Nullable Object[] row, OnConflict policy) {
    writing.step();
    if (!isView) {
      columns.convert(row, fields);
    }
    if (!fire(before, writing, null, before.isEmpty() ? row : columns.beforeGeneration(row), policy)
        || isView
        || !columns.admit(row, fields, policy, writing.execution)) {
      return;
    }
    byte[] tuple = Tuples.of(row, row.length);
    SpaceWriter writer = writing.spaces().writer();
    byte[] stored =
        store(
            policy,
            () ->
                policy == OnConflict.REPLACE && makeRoom(writing, row, null)
                    ? writer.replace(space, tuple)
                    : writer.insert(space, tuple));
    if (stored == null) {
      return;
    }
    writing.workOn(stored);
    int generated = columns.autoIncrementField;
    if (generated >= 0 && generated < row.length && row[generated] == null) {
      row[generated] = Tuples.read(stored, generated + 1)[generated];
      if (writing.isOutermost() && row[generated] instanceof Long id) {
        writing.execution.addGeneratedId(id);
      }
    }
    finish(writing, null, null, row, policy);
  }

  /// The tuple is one that was found earlier, and may have changed or gone since.
  void update(Writing writing, byte[] found, Assigner assigner, OnConflict policy) {
    writing.step();
    byte[] tuple = current(writing, found);
    if (tuple == null) {
      return;
    }
    var old = Tuples.read(tuple, columns.count());
    var row = old.clone();
    assigner.assign(tuple, row);
    if (!isView) {
      columns.convert(row, fields);
    }
    if (!fire(before, writing, old, row, policy)
        || isView
        || !columns.admit(row, fields, policy, writing.execution)) {
      return;
    }
    byte[] latest = before.isEmpty() ? null : current(writing, tuple);
    var replaced = latest == null ? old : Tuples.read(latest, columns.count());
    byte[] stored = store(policy, () -> rewrite(writing, tuple, row, policy));
    if (stored != null) {
      writing.workOn(stored);
      finish(
          writing, old, replaced, isPlain() ? row : Tuples.read(stored, columns.count()), policy);
    }
  }

  /// Likewise.
  void delete(Writing writing, byte[] found, OnConflict policy) {
    writing.step();
    byte[] tuple = isPlain() ? found : current(writing, found);
    if (tuple == null) {
      return;
    }
    var old = isPlain() ? null : Tuples.read(tuple, columns.count());
    if (!fire(before, writing, old, null, policy) || isView) {
      return;
    }
    byte[] removed = writing.spaces().writer().delete(space, space.index(0), primaryKeyOf(tuple));
    if (removed != null) {
      finish(
          writing,
          old,
          before.isEmpty() ? old : Tuples.read(removed, columns.count()),
          null,
          policy);
    }
  }

  private byte @Nullable [] rewrite(
      Writing writing, byte[] tuple, @Nullable Object[] row, OnConflict policy) {
    SpaceWriter writer = writing.spaces().writer();
    byte[] key = primaryKeyOf(tuple);
    if (policy == OnConflict.REPLACE) {
      makeRoom(writing, row, key);
      // Only so does Tarantool let a primary key change.
      if (!Arrays.equals(key, primaryKeyOf(Tuples.changed(tuple, fields, row)))) {
        byte[] removed = writer.delete(space, space.index(0), key);
        return removed == null ? null : writer.insert(space, Tuples.changed(removed, fields, row));
      }
    }
    return writer.update(space, space.index(0), key, latest -> Tuples.changed(latest, fields, row));
  }

  /// Deletes the rows, other than the one with `ownKey`, that have a unique key of this one. If
  /// nothing would notice, it leaves a new row's own place to be replaced, and returns true.
  private boolean makeRoom(Writing writing, @Nullable Object[] row, byte @Nullable [] ownKey) {
    Target deleting = Objects.requireNonNull(remover);
    boolean replaces = ownKey == null && deleting.isPlain();
    byte[] spared = replaces ? primaryKeyOf(Tuples.of(row, row.length)) : ownKey;
    for (Index index : space.indexes()) {
      if (!index.isUnique()
          || (index.isPrimary() && replaces)
          || !IndexChoice.isUsable(index)
          || index.parts().stream()
              .anyMatch(part ->
                  part.field() >= row.length
                      || !part.pathText().isEmpty()
                      || row[part.field()] == null)) {
        continue;
      }
      var key = index.parts().stream().map(part -> row[part.field()]).toArray();
      byte[] rival = writing.spaces().get(space, index, Tuples.of(key, key.length));
      if (rival != null && !Arrays.equals(primaryKeyOf(rival), spared)) {
        deleting.delete(writing, rival, OnConflict.REPLACE);
      }
    }
    return replaces;
  }

  /// Triggers see the `old` row that the statement found. Foreign keys go by the one that it has
  /// `replaced`, which a `BEFORE` trigger may have changed.
  private void finish(
      Writing writing,
      @Nullable Object @Nullable [] old,
      @Nullable Object @Nullable [] replaced,
      @Nullable Object @Nullable [] row,
      OnConflict policy) {
    writing.countChange();
    if (references != null) {
      references.follow(writing, replaced, row);
    }
    fire(after, writing, old, row, policy);
  }

  private byte @Nullable [] current(Writing writing, byte[] found) {
    return isView ? found : writing.spaces().get(space, space.index(0), primaryKeyOf(found));
  }

  private byte[] primaryKeyOf(byte[] tuple) {
    return space.index(0).keyOf(tuple);
  }

  private boolean isSet(int field) {
    return Arrays.binarySearch(fields, field) >= 0;
  }

  private boolean isSetOff(Definition.CreateTrigger trigger) {
    return trigger.event() == event
        && (trigger.columns().isEmpty()
            || trigger.columns().stream()
                .anyMatch(name -> isSet(space.format().numbersByName().getOrDefault(name, -1))));
  }

  private static byte @Nullable [] store(OnConflict policy, Supplier<byte @Nullable []> write) {
    try {
      return write.get();
    } catch (BoxException refusal) {
      if (!CONFLICTS.contains(refusal.code())) {
        throw refusal;
      } else if (policy != OnConflict.IGNORE) {
        throw new Interruption(policy, refusal);
      }
      return null;
    }
  }

  /// Returns false if one raised `IGNORE`.
  private static boolean fire(
      List<Trigger> triggers,
      Writing writing,
      @Nullable Object @Nullable [] old,
      @Nullable Object @Nullable [] row,
      OnConflict policy) {
    return triggers.isEmpty()
        || triggers.stream().allMatch(trigger -> trigger.fire(writing, old, row, policy));
  }
}
