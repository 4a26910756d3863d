package io.santoku.fuzz;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.santoku.wire.InternalErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs each target on its seeds, and on the inputs that once showed a fault.
class KeptInputsTest {
  private static final Path SOURCES = Path.of("src/test/java/io/santoku/fuzz");
  private static final Path KEPT = Path.of("src/test/resources/fuzz");

  static List<String> targets() throws IOException {
    String only = System.getProperty("fuzz.target");
    return only != null
        ? List.of(only)
        : filesIn(SOURCES).stream()
            .map(source -> source.getFileName().toString())
            .filter(name -> name.endsWith("Target.java") && !name.equals("FuzzTarget.java"))
            .map(name -> name.replace("Target.java", ""))
            .toList();
  }

  @ParameterizedTest
  @MethodSource("targets")
  void noInputMeetsAnInternalError(String name) throws Exception {
    try (var internalErrors = new InternalErrors();
        FuzzTarget target = FuzzTarget.open(name)) {
      List<byte[]> seeds = target.seeds();
      for (int i = 0; i < seeds.size(); i++) {
        assertSurvives(target, internalErrors, seeds.get(i), "seed " + i);
      }
      for (Path kept : filesIn(KEPT.resolve(name))) {
        assertSurvives(target, internalErrors, Files.readAllBytes(kept), kept.toString());
      }
    }
  }

  private static void assertSurvives(
      FuzzTarget target, InternalErrors internalErrors, byte[] input, String origin) {
    assertThatCode(
            () -> {
              target.run(input);
              internalErrors.requireNone();
            })
        .as(origin)
        .doesNotThrowAnyException();
  }

  private static List<Path> filesIn(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (var files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }
}
