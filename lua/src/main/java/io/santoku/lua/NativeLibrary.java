package io.santoku.lua;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// LuaJIT's shared library, loaded once for the JVM, from a file that is deleted at once.
///
/// @param failure why there are no symbols, or null
record NativeLibrary(SymbolLookup symbols, @Nullable String failure) {
  static final NativeLibrary LUAJIT = load();

  private static NativeLibrary load() {
    String system = System.getProperty("os.name");
    String processor = System.getProperty("os.arch");
    String name = fileName(system, processor);
    try (InputStream bytes =
        name == null ? null : NativeLibrary.class.getResourceAsStream("/" + name)) {
      if (bytes == null) {
        return missing(
            "there is no LuaJIT for " + system + " on " + processor + " on the class path");
      }
      Path file =
          Files.createTempFile(Path.of(System.getProperty("java.io.tmpdir")), "santoku-", name);
      try {
        Files.write(file, bytes.readAllBytes());
        return new NativeLibrary(SymbolLookup.libraryLookup(file, Arena.global()), null);
      } finally {
        Files.delete(file);
      }
    } catch (IOException | IllegalArgumentException | IllegalCallerException failure) {
      return missing("LuaJIT cannot be loaded by way of java.io.tmpdir (" + failure + ")");
    }
  }

  private static @Nullable String fileName(String system, String processor) {
    String bits =
        switch (processor) {
          case "amd64", "x86_64" -> "64";
          case "aarch64" -> "arm64";
          default -> null;
        };
    String extension = system.equals("Linux") ? ".so" : system.startsWith("Mac") ? ".dylib" : null;
    return bits == null || extension == null ? null : "libluajit" + bits + extension;
  }

  private static NativeLibrary missing(String failure) {
    return new NativeLibrary(_ -> Optional.empty(), failure);
  }
}
