package io.santoku.sql.write;

import io.santoku.engine.space.Space;
import io.santoku.sql.ast.Definition.CreateTrigger.Event;
import io.santoku.sql.query.Compilation;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/// All the ways in which one statement may change tables. Triggers and foreign keys lead from each
/// to more, and often back, so they are compiled once and from a queue.
final class Targets {
  private static final int MAX_TARGETS = 256;

  private record Kind(int spaceId, Event event, List<Integer> fields) {}

  private final Compilation compilation;
  private final Map<Kind, Target> targets = new HashMap<>();
  private final Queue<Target> unlinked = new ArrayDeque<>();
  private boolean mayReplace;

  Targets(Compilation compilation) {
    this.compilation = compilation;
  }

  Compilation compilation() {
    return compilation;
  }

  /// `fields` are those that an update sets. It is not ready until all are [linked][#link].
  Target of(Space space, Event event, List<Integer> fields) {
    return targets.computeIfAbsent(
        new Kind(space.id(), event, fields.stream().sorted().toList()),
        kind -> {
          if (targets.size() >= MAX_TARGETS) {
            throw Compilation.refusal(
                "triggers and foreign keys lead to more than " + MAX_TARGETS + " kinds of change");
          }
          var target = new Target(compilation, space, event, kind.fields);
          unlinked.add(target);
          return target;
        });
  }

  /// A statement's `OR REPLACE` holds for those in its triggers, so any target may have to delete.
  void expectReplacing() {
    mayReplace = true;
  }

  void link() {
    do {
      for (Target target; (target = unlinked.poll()) != null; ) {
        target.link(this);
      }
      if (mayReplace) {
        List.copyOf(targets.values()).forEach(target -> target.prepareToReplace(this));
      }
    } while (!unlinked.isEmpty());
  }
}
