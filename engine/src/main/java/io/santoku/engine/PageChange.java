package io.santoku.engine;

import io.santoku.engine.item.PagedItems;
import io.santoku.engine.item.Pages;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.table.KeyTable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/// An undoable change to a paged collection: the bytes that it overwrote, and the blocks that it
/// took and gave up. Putting those back needs no memory.
///
/// A statement may make millions, so each keeps its notes in one array, to be read from the end:
///
///     | old bytes, if overwritten | address: i64 | length: i32 | kind: u8 |
final class PageChange implements UndoLog.Change, Pages.Undo {
  private static final byte OVERWRITTEN = 0;
  private static final byte TAKEN = 1;
  private static final byte GIVEN_UP = 2;

  private static final int TRAILER_BYTES = Long.BYTES + Integer.BYTES + 1;

  /// Enough for the counts of a few levels of branches.
  private static final int SPARE_BYTES = 6 * (TRAILER_BYTES + Long.BYTES);

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private final Transaction transaction;
  private final Database database;
  private final KeyTable table;
  private final long root;

  private byte[] notes = new byte[SPARE_BYTES];
  private int length;

  /// The block that it took last, whose old bytes are of no use.
  private long freshStart;

  private long freshEnd;

  PageChange(Transaction transaction, Database database, KeyTable table, long root) {
    this.transaction = transaction;
    this.database = database;
    this.table = table;
    this.root = root;
  }

  @Override
  public void overwriting(long address, int size) {
    if (address < freshStart || address >= freshEnd) {
      reserve(size + TRAILER_BYTES);
      Memory.copy(address, notes, length, size);
      length += size;
      note(OVERWRITTEN, address, size);
    }
  }

  @Override
  public void allocated(long address, int size) {
    note(TAKEN, address, size);
    freshStart = address;
    freshEnd = address + size;
  }

  @Override
  public void freeLater(long address, int size) {
    note(GIVEN_UP, address, size);
  }

  @Override
  public int heapBytes() {
    return UndoLog.Change.super.heapBytes() + notes.length;
  }

  @Override
  public void keep() {
    goBack(false);
  }

  @Override
  public void undo() {
    long bytesBefore = PagedItems.bytes(root);
    goBack(true);
    long bytes = PagedItems.bytes(root) - bytesBefore;
    table.addBytes(bytes);
    transaction.meter.add(database, bytes);
  }

  private void goBack(boolean undoes) {
    for (int at = length; at > 0; ) {
      at -= TRAILER_BYTES;
      long address = (long) LONG.get(notes, at);
      int size = (int) INT.get(notes, at + Long.BYTES);
      byte kind = notes[at + TRAILER_BYTES - 1];
      if (kind == OVERWRITTEN) {
        at -= size;
      }
      if (kind == OVERWRITTEN && undoes) {
        Memory.copy(notes, at, address, size);
      } else if (kind == (undoes ? TAKEN : GIVEN_UP)) {
        transaction.workspace.blocks().free(address, size);
      }
    }
  }

  private void note(byte kind, long address, int size) {
    reserve(TRAILER_BYTES);
    LONG.set(notes, length, address);
    INT.set(notes, length + Long.BYTES, size);
    length += TRAILER_BYTES;
    notes[length - 1] = kind;
  }

  private void reserve(int bytes) {
    if (bytes > notes.length - length) {
      notes = Arrays.copyOf(notes, length + bytes + Math.max(SPARE_BYTES, length / 2));
    }
  }
}
