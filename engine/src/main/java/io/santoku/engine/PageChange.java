package io.santoku.engine;

import io.santoku.engine.item.PagedItems;
import io.santoku.engine.item.Pages;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.table.KeyTable;
import java.util.ArrayList;
import java.util.List;

/// An undoable change to a paged collection: the bytes that it overwrote, and the blocks that it
/// took and gave up. Putting those back needs no memory.
final class PageChange implements UndoLog.Change, Pages.Undo {
  private record Block(long address, int size) {}

  private static final class Image {
    final long address;
    final byte[] bytes;

    Image(long address, int length) {
      this.address = address;
      this.bytes = new byte[length];
      Memory.copy(address, bytes, length);
    }
  }

  private final Transaction transaction;
  private final Database database;
  private final KeyTable table;
  private final long root;
  private final List<Image> images = new ArrayList<>();
  private final List<Block> taken = new ArrayList<>();
  private final List<Block> givenUp = new ArrayList<>();

  PageChange(Transaction transaction, Database database, KeyTable table, long root) {
    this.transaction = transaction;
    this.database = database;
    this.table = table;
    this.root = root;
  }

  @Override
  public void overwriting(long address, int length) {
    images.add(new Image(address, length));
  }

  @Override
  public void allocated(long address, int size) {
    taken.add(new Block(address, size));
  }

  @Override
  public void freeLater(long address, int size) {
    givenUp.add(new Block(address, size));
  }

  @Override
  public void keep() {
    free(givenUp);
  }

  @Override
  public void undo() {
    long bytesBefore = PagedItems.bytes(root);
    for (Image image : images.reversed()) {
      Memory.copy(image.bytes, 0, image.address, image.bytes.length);
    }
    free(taken);
    long bytes = PagedItems.bytes(root) - bytesBefore;
    table.addBytes(bytes);
    transaction.meter.add(database, bytes);
  }

  private void free(List<Block> blocks) {
    blocks.forEach(block -> transaction.workspace.blocks().free(block.address, block.size));
  }
}
