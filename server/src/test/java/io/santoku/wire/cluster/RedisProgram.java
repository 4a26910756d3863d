package io.santoku.wire.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.santoku.wire.RealRedis;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// One run of a program that comes with Redis. Tests that use it are tagged `peers`.
record RedisProgram(int status, String output) {
  private static final int PATIENCE_SECONDS = 60;

  static RedisProgram run(String input, String name, Object... arguments) {
    var command =
        new ArrayList<>(
            List.of(RealRedis.home(RealRedis.REFERENCE).resolve("bin", name).toString()));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      var _ =
          process
              .onExit()
              .orTimeout(PATIENCE_SECONDS, SECONDS)
              .exceptionally(_ -> process.destroyForcibly());
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write(input.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new RedisProgram(process.onExit().join().exitValue(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
