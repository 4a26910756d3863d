package io.santoku.engine.system;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/// The C library's functions for memory, with their own names and results.
public final class Libc {
  private static final MethodHandle MMAP =
      link(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MUNMAP =
      link("munmap", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle MPROTECT =
      link("mprotect", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
  private static final MethodHandle MADVISE =
      link("madvise", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
  private static final MethodHandle SYSCONF =
      link("sysconf", FunctionDescriptor.of(JAVA_LONG, JAVA_INT));

  private Libc() {}

  public static long mmap(long address, long length, int protection, int flags) {
    try {
      return (long) MMAP.invokeExact(address, length, protection, flags, -1, 0L);
    } catch (Throwable cause) {
      throw new LinkageError("mmap", cause);
    }
  }

  public static int munmap(long address, long length) {
    try {
      return (int) MUNMAP.invokeExact(address, length);
    } catch (Throwable cause) {
      throw new LinkageError("munmap", cause);
    }
  }

  public static int mprotect(long address, long length, int protection) {
    try {
      return (int) MPROTECT.invokeExact(address, length, protection);
    } catch (Throwable cause) {
      throw new LinkageError("mprotect", cause);
    }
  }

  public static int madvise(long address, long length, int advice) {
    try {
      return (int) MADVISE.invokeExact(address, length, advice);
    } catch (Throwable cause) {
      throw new LinkageError("madvise", cause);
    }
  }

  public static long sysconf(int query) {
    try {
      return (long) SYSCONF.invokeExact(query);
    } catch (Throwable cause) {
      throw new LinkageError("sysconf", cause);
    }
  }

  static MethodHandle link(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
  }
}
