package io.santoku.sql.runtime;

import io.santoku.engine.space.Spaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Control;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The way by which a statement came: what takes its rows, and whose thread it runs on.
public interface Route {
  SqlSession session();

  /// Takes the next row of a query, and returns how many bytes of the heap it keeps for it.
  int accept(@Nullable Object[] row);

  /// Called after each [Execution#STEPS_PER_CHECK] steps of work. It may throw, which undoes the
  /// statement.
  default void onProgress() {}

  /// For a long change of the schema: commits, lets others run, and begins another dynamic
  /// transaction. Returns false, having done nothing, if the statement is part of a larger
  /// transaction.
  default boolean tryPause() {
    return false;
  }

  /// At a cluster's home.
  default Remote remote() {
    throw ErrorCode.SQL_EXECUTE.with(
        "a cluster cannot run a transaction or a script that is not on one shard; give it a key"
            + " of that shard, or send the statement by itself");
  }

  /// On a shard: whether its rows are all that the client expects a statement to find.
  default boolean seesOneShard() {
    return false;
  }

  /// Whether the client has begun a transaction that outlasts the statement.
  default boolean isInTransaction() {
    return false;
  }

  /// Begins, ends or marks the client's transaction. Only `START TRANSACTION` is given while it has
  /// none.
  default void control(Control statement) {
    throw ErrorCode.SQL_EXECUTE.with(
        "a transaction cannot span requests; start it inside MULTI, a Redis script or a Lua"
            + " function");
  }

  /// For `OR ROLLBACK`, once the statement is undone: undoes the client's open transaction, if any.
  default void abortTransaction() {}

  /// If the client has a transaction open, keeps a check that it must pass to commit, and returns
  /// true. Of checks that are equal, one is enough.
  default boolean tryDeferToCommit(Consumer<Spaces> check) {
    return false;
  }
}
