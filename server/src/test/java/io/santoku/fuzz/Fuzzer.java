package io.santoku.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.code_intelligence.jazzer.api.BugDetectors;
import io.santoku.wire.InternalErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/// What Jazzer calls. See `scripts/fuzz`.
public final class Fuzzer {
  private static final HexFormat ESCAPES = HexFormat.of().withPrefix("\\x");
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1");

  private static volatile FuzzTarget target;
  private static InternalErrors internalErrors;

  private Fuzzer() {}

  /// Takes the target's name, and the directory that gets its `corpus` and `words`.
  public static void fuzzerInitialize(String[] arguments) throws Exception {
    internalErrors = new InternalErrors();
    BugDetectors.allowNetworkConnections(
        (host, port) -> LOOPBACK.contains(host) && (target == null || target.owns(port)));
    target = FuzzTarget.open(arguments[0]);
    Path corpus = Files.createDirectories(Path.of(arguments[1], "corpus"));
    List<byte[]> seeds = target.seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }
    // libFuzzer refuses an empty dictionary.
    var words = new StringBuilder("\"0\"\n");
    for (String word : target.words()) {
      words.append('"').append(ESCAPES.formatHex(word.getBytes(UTF_8))).append("\"\n");
    }
    Files.writeString(Path.of(arguments[1], "words"), words);
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    target.run(input);
    internalErrors.requireNone();
  }

  public static void fuzzerTearDown() {
    target.close();
    internalErrors.requireNone();
  }
}
