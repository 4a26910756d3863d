package io.santoku.lua;

/// Where an [Interpreter] gets its memory. Only the thread that runs it calls this.
public interface LuaHeap {
  /// As C's `realloc`, aligned to 8 bytes, but told the old size. A size of zero stands for no
  /// block. It returns zero if there is no memory, and must not throw.
  long resize(long address, long oldSize, long newSize);
}
