package io.santoku.engine.system;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/// An exclusive `flock` on a directory, which the kernel releases however the process ends.
///
/// Java's own file locks would not do: a second server in the same JVM, by merely trying for one,
/// would release the first server's.
public final class DirectoryLock implements Closeable {
  private static final int READ_ONLY_CLOSE_ON_EXEC = Platform.LINUX ? 0x8_0000 : 0x100_0000;
  private static final int EXCLUSIVE_WITHOUT_WAITING = 2 | 4;

  private static final MethodHandle OPEN =
      Libc.link("open", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT));
  private static final MethodHandle FLOCK =
      Libc.link("flock", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
  private static final MethodHandle CLOSE =
      Libc.link("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

  private int descriptor;

  private DirectoryLock(int descriptor) {
    this.descriptor = descriptor;
  }

  public static DirectoryLock acquire(Path directory) throws IOException {
    DirectoryLock lock;
    boolean locked;
    try (var arena = Arena.ofConfined()) {
      long name = arena.allocateFrom(directory.toString()).address();
      lock = new DirectoryLock((int) OPEN.invokeExact(name, READ_ONLY_CLOSE_ON_EXEC));
      locked = (int) FLOCK.invokeExact(lock.descriptor, EXCLUSIVE_WITHOUT_WAITING) == 0;
    } catch (Throwable cause) {
      throw new LinkageError("flock", cause);
    }
    if (lock.descriptor < 0) {
      throw new IOException("Cannot open the directory " + directory);
    }
    if (!locked) {
      lock.close();
      throw new IOException("The directory " + directory + " is in use by another server");
    }
    return lock;
  }

  @Override
  public synchronized void close() {
    try {
      if (descriptor >= 0) {
        var _ = (int) CLOSE.invokeExact(descriptor);
        descriptor = -1;
      }
    } catch (Throwable cause) {
      throw new LinkageError("close", cause);
    }
  }
}
