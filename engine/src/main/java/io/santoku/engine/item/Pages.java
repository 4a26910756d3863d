package io.santoku.engine.item;

import io.santoku.engine.memory.BlockCache;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.SizeClasses;
import org.jspecify.annotations.Nullable;

/// The memory of one paged collection at a time. Every change to it goes through here, which is how
/// it is counted, and how an undoable transaction can put back the very bytes.
public final class Pages {
  /// Hears of each change before it is made.
  public interface Undo {
    void overwriting(long address, int length);

    void allocated(long address, int size);

    /// Takes over a block, to free it once the change is sure to stay.
    void freeLater(long address, int size);
  }

  final BlockCache blocks;
  long root;
  @Nullable Undo undo;

  Pages(BlockCache blocks) {
    this.blocks = blocks;
  }

  long allocate(int size) {
    long address = blocks.allocate(size);
    if (undo != null) {
      undo.allocated(address, size);
    }
    add(root + Root.BYTES, SizeClasses.capacityFor(size));
    return address;
  }

  /// Zero if there is no memory, for a change that can be done without.
  long tryAllocate(int size) {
    try {
      return allocate(size);
    } catch (MemoryExhaustedException full) {
      return 0;
    }
  }

  void free(long address, int size) {
    add(root + Root.BYTES, -SizeClasses.capacityFor(size));
    if (undo == null) {
      blocks.free(address, size);
    } else {
      undo.freeLater(address, size);
    }
  }

  /// Frees the item that a slot stands for, if it is a stub.
  void freeItemOf(long slot) {
    if (Items.isStub(slot)) {
      long item = Items.resolve(slot);
      free(item, Items.size(item));
    }
  }

  /// Offers a block to compaction, given where its address is kept. Returns where it now is.
  long relocate(long reference, int size) {
    long address = blocks.allocator().relocate(Memory.getLong(reference), size);
    Memory.putLong(reference, address);
    return address;
  }

  void add(long address, long amount) {
    putLong(address, Memory.getLong(address) + amount);
  }

  void putLong(long address, long value) {
    overwriting(address, Long.BYTES);
    Memory.putLong(address, value);
  }

  void putInt(long address, int value) {
    overwriting(address, Integer.BYTES);
    Memory.putInt(address, value);
  }

  /// From outside the collection.
  void copy(long from, long to, int length) {
    overwriting(to, length);
    Memory.copy(from, to, length);
  }

  void move(long from, long to, int length) {
    if (length > 0 && from != to) {
      overwriting(to, length);
      Memory.move(from, to, length);
    }
  }

  private void overwriting(long address, int length) {
    if (undo != null) {
      undo.overwriting(address, length);
    }
  }
}
