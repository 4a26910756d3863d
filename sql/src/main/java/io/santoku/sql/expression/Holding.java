package io.santoku.sql.expression;

import io.santoku.sql.ast.Position;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.value.Values;
import org.jspecify.annotations.Nullable;

/// The heap that one operator holds, which it gives back all at once.
public final class Holding implements AutoCloseable {
  /// What a map or a list takes for each thing in it, with a wrapper for its key.
  private static final int ENTRY_BYTES = 72;

  private static final int SLOT_BYTES = 8;
  private static final int ARRAY_BYTES = 16;

  /// What is kept has been hashed, compared or copied, which shows only if it is long.
  private static final int SHARE_OF_WORK = 8;

  private final Execution execution;
  private final Position position;
  private long bytes;

  public Holding(Frame frame, Position position) {
    this.execution = frame.execution;
    this.position = position;
  }

  public static long bytesOf(@Nullable Object[] row) {
    long total = SLOT_BYTES + ARRAY_BYTES + (long) Integer.BYTES * row.length;
    for (Object value : row) {
      total += Values.footprint(value);
    }
    return total;
  }

  /// For a row in a list.
  public void add(@Nullable Object[] row) {
    add(bytesOf(row));
  }

  /// For a row in a map or a set.
  public void addKeyed(@Nullable Object[] row) {
    add(ENTRY_BYTES + bytesOf(row));
  }

  public void add(long moreBytes) {
    bytes += moreBytes;
    execution.hold(moreBytes, position);
    execution.workOnBytes(moreBytes / SHARE_OF_WORK, position);
  }

  public void remove(@Nullable Object[] row) {
    remove(bytesOf(row));
  }

  public void remove(long fewerBytes) {
    bytes -= fewerBytes;
    execution.release(fewerBytes);
  }

  /// It may be used again.
  @Override
  public void close() {
    execution.release(bytes);
    bytes = 0;
  }
}
