package io.santoku.lua;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.List;

/// A state's memory, which comes from LuaJIT's own allocator.
///
/// While the limit is enforced, each request goes by way of Java. At other times it goes straight
/// there, which spares `lua-32` two calls into Java for each key.
final class Heap {
  private static final int COUNT_KILOBYTES = 3;

  private final long state;
  private final MemorySegment allocator;
  private final long allocatorContext;
  private final long limitedAllocator;
  private long maxBytes = Long.MAX_VALUE;

  Heap(long state, Arena arena) {
    MemorySegment context = arena.allocate(JAVA_LONG);
    this.state = state;
    this.allocator = MemorySegment.ofAddress(Api.call(Api.GETALLOCF, state, context.address()));
    this.allocatorContext = context.get(JAVA_LONG, 0);
    var resize = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    this.limitedAllocator =
        Upcalls.to(MethodHandles.lookup(), "resize", List.of(), resize, arena, this);
  }

  /// To the kilobyte.
  long usedBytes() {
    return (long) (int) Api.look(Api.GC, state, COUNT_KILOBYTES, 0) << 10;
  }

  void setMaxBytes(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  boolean isOverLimit() {
    return usedBytes() > maxBytes;
  }

  void enforceLimit(boolean enforces) {
    Api.look(
        Api.SETALLOCF, state, enforces ? limitedAllocator : allocator.address(), allocatorContext);
  }

  @SuppressWarnings("UnusedMethod") // Lua calls it, as a `lua_Alloc`.
  private long resize(long context, long address, long oldSize, long newSize) {
    long growth = newSize - oldSize;
    return growth > 0 && growth > maxBytes - usedBytes()
        ? 0
        : Api.call(allocator, context, address, oldSize, newSize, 0);
  }
}
