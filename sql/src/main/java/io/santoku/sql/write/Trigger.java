package io.santoku.sql.write;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Space;
import io.santoku.sql.ast.Change;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Definition.CreateTrigger.Event;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Statement;
import io.santoku.sql.expression.Expression;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.expression.Interruption;
import io.santoku.sql.expression.Rows;
import io.santoku.sql.query.Context;
import io.santoku.sql.query.Layout;
import io.santoku.sql.query.Queries;
import io.santoku.sql.query.Scope;
import io.santoku.sql.shard.Reach;
import io.santoku.sql.shard.Routing;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A SQL trigger, which runs in a frame of its own that starts with `OLD` and `NEW`.
final class Trigger {
  private final Definition.CreateTrigger definition;
  private final Layout layout;
  private final @Nullable Shard place;
  private final int width;
  private final Expression[] conditions;
  private final List<Step> steps = new ArrayList<>();

  Trigger(Targets targets, Space space, Definition.CreateTrigger definition) {
    Context context = Context.root(targets.compilation(), true);
    if (definition.event() != Event.INSERT) {
      context = context.withRow("OLD", space.fields());
    }
    if (definition.event() != Event.DELETE) {
      context = context.withRow("NEW", space.fields());
    }
    this.definition = definition;
    this.layout = context.layout();
    this.place = targets.compilation().place();
    this.width = space.fields().size();
    this.conditions =
        definition.when() == null
            ? new Expression[0]
            : new Expression[] {new Scope(context).bind(definition.when()).expression()};
    for (Statement statement : definition.body()) {
      steps.add(
          statement instanceof Query query
              ? discarding(Queries.bind(context, query).rows())
              : Step.of(targets, context, (Change) statement));
    }
  }

  /// An `INSTEAD OF` trigger is too: its view has nothing to write afterwards.
  boolean isBefore() {
    return definition.timing() != Definition.CreateTrigger.Timing.AFTER;
  }

  /// Returns false if it raised `IGNORE`.
  boolean fire(
      Writing writing,
      @Nullable Object @Nullable [] old,
      @Nullable Object @Nullable [] replacement,
      OnConflict policy) {
    if (writing.isRunning(definition.name())
        && !writing.execution.route().session().hasRecursiveTriggers()) {
      return true;
    }
    Frame frame = layout.newFrame(writing.execution);
    if (old != null) {
      frame.load(0, old);
    }
    if (replacement != null) {
      frame.load(old == null ? 0 : width, replacement);
    }
    long held = writing.execution.heldBytes() - writing.doubtBytes();
    try {
      writing.step();
      Reach reach = layout.reach();
      if (reach != null && place != null && !reach.isEmpty()) {
        Routing.checkTrigger(definition.name(), reach, frame, place);
      }
      if (frame.satisfies(conditions)) {
        writing.nest(
            definition.name(), () -> steps.forEach(step -> step.run(frame, writing, policy)));
      }
      return true;
    } catch (Interruption raised) {
      if (raised.action() != OnConflict.IGNORE) {
        throw raised;
      }
      return false;
    } finally {
      // What its subqueries cached goes with its frame.
      writing.execution.release(writing.execution.heldBytes() - writing.doubtBytes() - held);
    }
  }

  private static Step discarding(Rows rows) {
    return (frame, _, _) -> rows.forEach(frame, _ -> true);
  }
}
