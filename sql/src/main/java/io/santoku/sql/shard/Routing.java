package io.santoku.sql.shard;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Position;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.plan.Scatter;
import io.santoku.sql.runtime.Demand;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.Program;
import io.santoku.sql.runtime.Remote;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Fits a compiled statement to its place in a cluster. At the home it goes to the shards, and on a
/// shard it is checked not to need the rows of another.
public final class Routing {
  private final Shard place;
  private final Reach reach;
  private final Function<Execution, Frame> frames;

  public Routing(Shard place, Reach reach, Function<Execution, Frame> frames) {
    this.place = place;
    this.reach = reach;
    this.frames = frames;
  }

  /// For a trigger, whose frame has the row that sets it off.
  public static void checkTrigger(String name, Reach reach, Frame frame, Shard shard) {
    if (!Destination.of(reach, frame, shard.count(), true).isWithin(shard.number())) {
      throw refusal(
          "trigger %s, whose body could touch other shards; give the shard key of each of its tables from NEW or OLD"
              .formatted(name));
    }
  }

  /// For a query or a change.
  public Program route(Program local) {
    boolean writes = local.kind() == Program.Kind.CHANGE;
    if (reach.isEmpty()) {
      return local;
    } else if (!place.isHome()) {
      return local.with(
          local.kind(),
          execution -> {
            checkHere(execution, writes);
            local.body().accept(execution);
          });
    }
    return local.with(
        Program.Kind.ROUTED,
        execution -> {
          Remote remote = execution.route().remote();
          Destination destination = destination(execution, remote.shardCount(), writes);
          String obstacle = obstacleTo(destination, writes);
          if (obstacle != null) {
            throw refusal(obstacle);
          } else if (destination.obstacle() == null) {
            remote.runOn(destination.shard(remote.shardCount()), execution);
          } else {
            // It may give its columns without asking any shard.
            local.reads().stream()
                .filter(space -> space.viewSql() == null)
                .forEach(execution.spaces()::checkRightToRead);
            local.body().accept(execution);
          }
        });
  }

  /// For `EXPLAIN`: says how the statement is routed, and has a shard that it goes to say the rest.
  public Program explain(Program local, boolean writes, BiConsumer<Execution, String> line) {
    if (!place.isHome()) {
      return local;
    } else if (reach.isEmpty()) {
      return local.with(
          local.kind(),
          execution -> {
            line.accept(execution, "RUN ON NO SHARD");
            local.body().accept(execution);
          });
    }
    return local.with(
        Program.Kind.ROUTED,
        execution -> {
          Remote remote = execution.route().remote();
          Destination destination = destination(execution, remote.shardCount(), writes);
          line.accept(execution, describe(destination, writes, remote.shardCount()));
          remote.runOn(destination.shard(remote.shardCount()), execution);
        });
  }

  /// What a shard runs of a scattered query, if it is one.
  public @Nullable Program part(Program local, int parameterCount) {
    Scatter scatter = reach.scatter();
    if (scatter == null || local.kind() != Program.Kind.QUERY) {
      return null;
    }
    return local.with(
        Program.Kind.QUERY,
        execution ->
            scatter.forEachOfPart(
                frames.apply(execution),
                Demand.after(parameterCount, execution),
                row -> execution.emit(row, Position.START)));
  }

  /// The one shard that has the statement's rows, if it needs just one.
  public OptionalInt pinnedShard(Execution execution, int shardCount) {
    Destination destination = destination(execution, shardCount, false);
    return !reach.isEmpty() && destination.obstacle() == null
        ? OptionalInt.of(destination.shard(shardCount))
        : OptionalInt.empty();
  }

  private Destination destination(Execution execution, int shardCount, boolean writes) {
    long held = execution.heldBytes();
    Destination destination = Destination.of(reach, frames.apply(execution), shardCount, writes);
    execution.release(execution.heldBytes() - held);
    return destination;
  }

  /// Null if it can be run, on one shard or scattered.
  private @Nullable String obstacleTo(Destination destination, boolean writes) {
    Space system = reach.systemSpace();
    if (system != null) {
      return "a statement on both a table and system space %s; use them separately"
          .formatted(system.name());
    }
    return !writes && reach.scatter() != null ? null : destination.obstacle();
  }

  private String describe(Destination destination, boolean writes, int shardCount) {
    String obstacle = obstacleTo(destination, writes);
    if (obstacle != null) {
      return "REFUSE " + obstacle;
    } else if (destination.shards().isEmpty()) {
      return "RUN ON ANY SHARD";
    }
    return destination.obstacle() == null
        ? "RUN ON SHARD " + destination.shard(shardCount)
        : "SCATTER TO %d OF %d SHARDS AND MERGE"
            .formatted(destination.shards().cardinality(), shardCount);
  }

  private void checkHere(Execution execution, boolean writes) {
    Destination destination = destination(execution, place.count(), writes);
    if (destination.isWithin(place.number())) {
      return;
    } else if (!destination.shards().get(place.number())) {
      throw ErrorCode.SQL_EXECUTE.with(
          "its rows are on shard %d, and this transaction, script or procedure is on shard %d"
              .formatted(destination.shard(place.count()), place.number()));
    } else if (!execution.route().seesOneShard()) {
      throw refusal("a transaction that is not on one shard: it has " + destination.obstacle());
    }
  }

  private static BoxException refusal(String what) {
    return ErrorCode.SQL_EXECUTE.with("a cluster cannot run " + what);
  }
}
