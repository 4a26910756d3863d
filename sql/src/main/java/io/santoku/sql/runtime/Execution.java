package io.santoku.sql.runtime;

import io.santoku.engine.Transaction;
import io.santoku.engine.space.Spaces;
import io.santoku.sql.ast.Position;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One run of a statement, with all that it sets off. It counts the work and the memory that take.
public final class Execution implements AutoCloseable {
  public static final int STEPS_PER_CHECK = 1024;

  /// Going through this much of a string is about as much work as looking at a row.
  private static final int BYTES_PER_STEP = 64;

  /// So that most statements never touch the shared pool.
  private static final int FREE_BYTES = 64 << 10;

  private static final int LOAN_BYTES = 256 << 10;

  private static final int MIN_COUNTED_BYTES = 1 << 10;

  private static final Limits CONSTRAINT_LIMITS = new Limits(0, 64 << 20);

  private final @Nullable Spaces spaces;
  private final Route route;
  private final @Nullable Object[] parameters;
  private final Limits limits;
  private final MemoryPool pool;
  private final List<Long> generatedIds = new ArrayList<>(0);

  private int stepsUntilCheck = STEPS_PER_CHECK;
  private boolean isTimed;
  private long startNanos;
  private long heldBytes;
  private long borrowedBytes;
  private long changedRows;
  private @Nullable IdentityHashMap<Object, Long> latestBytes;
  private Transaction.@Nullable Savepoint undoPoint;

  public Execution(
      @Nullable Spaces spaces,
      Route route,
      @Nullable Object[] parameters,
      Limits limits,
      MemoryPool pool) {
    this.spaces = spaces;
    this.route = route;
    this.parameters = parameters;
    this.limits = limits;
    this.pool = pool;
  }

  /// For a constraint that is checked outside any statement. One on a single row needs no spaces.
  public static Execution ofConstraint(@Nullable Spaces spaces) {
    return new Execution(
        spaces, new RowlessRoute(), new Object[0], CONSTRAINT_LIMITS, new MemoryPool());
  }

  public Spaces spaces() {
    return Objects.requireNonNull(spaces);
  }

  /// From here on, it can be [undone][#undo].
  public void markUndoPoint() {
    undoPoint = spaces().transaction().makeUndoable();
  }

  public void undo() {
    spaces().transaction().rollBackTo(Objects.requireNonNull(undoPoint));
  }

  /// As [Route#tryPause]. What it did before a pause can no longer be undone.
  public boolean tryPause() {
    try {
      return route.tryPause();
    } finally {
      if (spaces().transaction().isRunning() && !spaces().transaction().isUndoable()) {
        markUndoPoint();
      }
    }
  }

  public Route route() {
    return route;
  }

  /// Nobody may change them.
  public @Nullable Object[] parameters() {
    return parameters;
  }

  /// One that was not given is null.
  public @Nullable Object parameter(int number) {
    return number < parameters.length ? parameters[number] : null;
  }

  /// Counts work as small as looking at a row, for the query at a position.
  public void step(Position position) {
    work(1, position);
  }

  public void work(int steps, Position position) {
    stepsUntilCheck -= steps;
    if (stepsUntilCheck <= 0) {
      check(position);
    }
  }

  /// Counts the work of going through a string or a tuple.
  public void workOnBytes(long bytes, Position position) {
    work((int) (bytes / BYTES_PER_STEP), position);
  }

  /// Counts heap as held, until it is [released][#release] or the statement ends.
  public void hold(long bytes, Position position) {
    heldBytes += bytes;
    if (heldBytes > FREE_BYTES + borrowedBytes) {
      borrow(position);
    }
  }

  /// Counts a value that an expression makes anew for each row, and so has only one of at a time.
  public void holdLatest(Object maker, long bytes, Position position) {
    if (bytes < MIN_COUNTED_BYTES) {
      return;
    }
    workOnBytes(bytes, position);
    if (latestBytes == null) {
      latestBytes = new IdentityHashMap<>();
    }
    Long before = latestBytes.put(maker, bytes);
    hold(before == null ? bytes : bytes - before, position);
  }

  public long heldBytes() {
    return heldBytes;
  }

  public void release(long bytes) {
    heldBytes -= bytes;
  }

  /// Gives the client a row.
  public void emit(@Nullable Object[] row, Position position) {
    hold(route.accept(row), position);
  }

  public void countChanges(long rows) {
    changedRows += rows;
  }

  public long changedRows() {
    return changedRows;
  }

  public void addGeneratedId(long id) {
    generatedIds.add(id);
  }

  /// What `AUTOINCREMENT` gave to the rows that the statement itself inserted.
  public List<Long> generatedIds() {
    return generatedIds;
  }

  @Override
  public void close() {
    if (borrowedBytes > 0) {
      pool.giveBack(borrowedBytes);
      borrowedBytes = 0;
    }
  }

  private void check(Position position) {
    for (; stepsUntilCheck <= 0; stepsUntilCheck += STEPS_PER_CHECK) {
      route.onProgress();
    }
    // Timed from its first check, so that a short statement never reads the clock.
    long now = System.nanoTime();
    if (!isTimed) {
      isTimed = true;
      startNanos = now;
    } else if (limits.timeMillis() > 0
        && TimeUnit.NANOSECONDS.toMillis(now - startNanos) >= limits.timeMillis()) {
      throw position.refuse(
          "the statement ran for longer than sql-time-limit, which is "
              + limits.timeMillis()
              + " ms");
    }
  }

  private void borrow(Position position) {
    long bytes = Math.max(heldBytes - FREE_BYTES - borrowedBytes, LOAN_BYTES);
    if (!pool.tryTake(bytes, limits.memoryBytes())) {
      throw position.refuse(
          "running statements need more memory than sql-memory-limit, which is "
              + limits.memoryBytes()
              + " bytes");
    }
    borrowedBytes += bytes;
  }
}
