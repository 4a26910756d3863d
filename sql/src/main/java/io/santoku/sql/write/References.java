package io.santoku.sql.write;

import io.santoku.engine.space.ForeignKey;
import io.santoku.engine.space.Space;
import io.santoku.sql.ast.Definition.CreateTrigger.Event;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.query.Compilation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/// The foreign keys from and to one table, and what they make of each change of its rows.
final class References {
  /// @param children where its action writes, unless it has none
  private record Incoming(
      Reference reference, ForeignKey.Action action, @Nullable Target children) {}

  private final List<Reference> outgoing = new ArrayList<>();
  private final List<Incoming> incoming = new ArrayList<>();

  /// For one kind of change, which may set some fields.
  References(Targets targets, Space space, Event event, IntPredicate isSet) {
    Compilation compilation = targets.compilation();
    for (ForeignKey key : space.foreignKeys()) {
      if (event != Event.DELETE && key.childFields().stream().anyMatch(isSet::test)) {
        outgoing.add(new Reference(compilation, key));
      }
    }
    for (ForeignKey key : compilation.schema().foreignKeysTo(space.id())) {
      if (event != Event.INSERT && key.parentFields().stream().anyMatch(isSet::test)) {
        incoming.add(incoming(targets, new Reference(compilation, key), event));
      }
    }
  }

  boolean isEmpty() {
    return outgoing.isEmpty() && incoming.isEmpty();
  }

  /// After a row has been inserted, updated or deleted.
  void follow(
      Writing writing,
      @Nullable Object @Nullable [] old,
      @Nullable Object @Nullable [] replacement) {
    for (Reference reference : outgoing) {
      var key = reference.child().keyOf(replacement);
      if (key != null && !reference.parent().has(writing.execution, key)) {
        writing.doubt(reference, key);
      }
    }
    for (Incoming each : incoming) {
      var key = each.reference.parent().keyOf(old);
      if (key != null
          && each.reference.parent().differs(old, replacement)
          && each.reference.child().has(writing.execution, key)) {
        act(writing, each, key, replacement);
      }
    }
  }

  private static Incoming incoming(Targets targets, Reference reference, Event event) {
    ForeignKey key = reference.definition();
    ForeignKey.Action action = event == Event.DELETE ? key.onDelete() : key.onUpdate();
    Space space = reference.child().space;
    return new Incoming(
        reference,
        action,
        switch (action) {
          case NO_ACTION, RESTRICT -> null;
          case CASCADE, SET_NULL, SET_DEFAULT ->
              action == ForeignKey.Action.CASCADE && event == Event.DELETE
                  ? targets.of(space, Event.DELETE, List.of())
                  : targets.of(space, Event.UPDATE, key.childFields());
        });
  }

  private static void act(
      Writing writing,
      Incoming incoming,
      @Nullable Object[] key,
      @Nullable Object @Nullable [] newParent) {
    Reference reference = incoming.reference;
    Target children = incoming.children;
    if (incoming.action == ForeignKey.Action.RESTRICT
        && !writing.execution.route().session().defersForeignKeys()) {
      throw Reference.violation();
    }
    if (children != null) {
      writing.nest(
          reference,
          () ->
              reference
                  .child()
                  .forEach(
                      writing.execution,
                      key,
                      tuple -> {
                        if (incoming.action == ForeignKey.Action.CASCADE && newParent == null) {
                          children.delete(writing, tuple, OnConflict.ABORT);
                        } else {
                          children.update(
                              writing,
                              tuple,
                              (_, row) -> redirect(writing, incoming, children, newParent, row),
                              OnConflict.ABORT);
                        }
                      }));
    }
    // Even after an action: a trigger may have spared a child, or its default may be this very key.
    if (children == null || reference.child().has(writing.execution, key)) {
      writing.doubt(reference, key);
    }
  }

  private static void redirect(
      Writing writing,
      Incoming incoming,
      Target children,
      @Nullable Object @Nullable [] newParent,
      @Nullable Object[] row) {
    int[] fields = incoming.reference.child().fields;
    for (int i = 0; i < fields.length; i++) {
      row[fields[i]] =
          switch (incoming.action) {
            case CASCADE ->
                Objects.requireNonNull(newParent)[incoming.reference.parent().fields[i]];
            case SET_DEFAULT -> children.columns().defaultOf(fields[i], writing.execution);
            default -> null;
          };
    }
  }
}
