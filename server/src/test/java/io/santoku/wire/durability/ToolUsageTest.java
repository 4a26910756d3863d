package io.santoku.wire.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.server.CommandLine;
import io.santoku.server.Main;
import io.santoku.wire.JavaProcess;
import io.santoku.wire.ToolRun;
import java.io.InputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The command line that the tools share.
class ToolUsageTest {
  @ParameterizedTest
  @ValueSource(strings = {"check", "backup", "restore"})
  void eachHasHelpAndIsListed(String name) {
    ToolRun help = ToolRun.of(name, "--help");
    var mainHelp =
        (CommandLine.Print)
            CommandLine.parse(new String[] {"--help"}, InputStream.nullInputStream());

    assertThat(help.status()).isZero();
    assertThat(help.output()).startsWith("Usage: santoku " + name);
    assertThat(mainHelp.text()).contains("\n  " + name + " ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          check                                      | DIR is missing
          check a b                                  | unexpected argument b
          check a --repair                           | unknown option --repair
          backup a                                   | exactly one of
          backup a --dir b --unixsocket c            | exactly one of
          backup a --dir b --dir c                   | --dir is given twice
          backup a --port 70000                      | from 1 to 65535
          restore a                                  | DIR is missing
          restore a b --until                        | --until needs a value
          restore a b --until 2026-03-01T14:30:00    | with an offset
          restore a b --until 2026-03-01             | with an offset
          restore a b --until 1772371800             | 13 digits
          restore a b --until 1772371800250000       | 13 digits
          """)
  void wrongWordsAreExplained(String line, String problem) {
    ToolRun run = ToolRun.of((Object[]) line.split(" ", -1));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.errors()).contains(problem, "--help");
    assertThat(run.output()).isEmpty();
  }

  @Test
  void theExecutableEndsWithTheToolsStatus(@TempDir Path directory) throws Exception {
    try (var santoku = new JavaProcess(directory, Main.class, "check", "absent")) {
      assertThat(santoku.awaitExitStatus()).isOne();
      assertThat(santoku.output()).containsExactly("santoku check: absent does not exist");
    }
  }
}
