package io.santoku.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.server.config.Setting;
import io.santoku.server.config.SettingCatalog;
import io.santoku.server.config.SettingException;
import io.santoku.server.config.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  private String standardInput = "";

  @Test
  void noArgumentsMeanLoopbackAndProtectedMode() {
    assertThat(values())
        .containsEntry("port", "6379")
        .containsEntry("bind", "127.0.0.1 -::1")
        .containsEntry("protected-mode", "yes");
  }

  @Test
  void optionsOverruleStandardInputWhichOverrulesTheFile(@TempDir Path directory)
      throws IOException {
    Path file = Files.writeString(directory.resolve("a.conf"), "hz 1\ntimeout 1\nport 1");
    standardInput = "timeout 2\nport 2";

    assertThat(values(file.toString(), "--port", "3", "-"))
        .containsEntry("hz", "1")
        .containsEntry("timeout", "2")
        .containsEntry("port", "3");
  }

  @Test
  void aValueMayComeInSeveralArgumentsOrShareOneWithItsName() {
    assertThat(values("--bind", "::1", "-127.0.0.2")).containsEntry("bind", "::1 -127.0.0.2");
    assertThat(values("--bind", "::1 -127.0.0.2")).containsEntry("bind", "::1 -127.0.0.2");
    assertThat(values("--bind ::1 -127.0.0.2", "--hz", "1"))
        .containsEntry("bind", "::1 -127.0.0.2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--help", "-", "two words", "\"quoted\\n\"", "#", "", "pässwörd"})
  void aValueIsTakenLiterally(String password) {
    assertThat(settings("--requirepass", password).get(SettingCatalog.REQUIREPASS).bytes())
        .isEqualTo(password.getBytes(UTF_8));
  }

  @Test
  void saveMayBeEmptyOrBare() {
    assertThat(values("--save", "60", "1")).containsEntry("save", "60 1");
    assertThat(values("--save", "60", "1", "--save", "")).containsEntry("save", "");
    assertThat(values("--save", "60", "1", "--save")).containsEntry("save", "");
    assertThat(values("--save", "--port", "1")).containsEntry("port", "1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --port               | command line: port: the value is missing
          --nope 1             | command line: unknown setting 'nope'
          --requirepass=secret | command line: expected a plain space after 'requirepass'
          -p 1                 | command line: argument 1 should be an option of the form --name; see --help
          a.conf b.conf        | command line: argument 2 should be an option of the form --name; see --help
          absent.conf          | absent.conf: cannot be read: no such file
          """)
  void mistakesAreExplained(String arguments, String message) {
    assertThatThrownBy(() -> parse(arguments.split(" ", -1)))
        .isInstanceOf(SettingException.class)
        .hasMessage(message);
  }

  @Test
  void anArgumentThatLostBytesInDecodingIsRefused() {
    assertThatThrownBy(() -> parse("--requirepass", "p" + Character.toString(0xFFFD)))
        .hasMessageStartingWith("command line: argument 2 is not text in this locale");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--help", "-h"})
  void helpDescribesEverySettingWithoutReadingTheFile(String option) {
    String help = ((CommandLine.Print) parse("absent.conf", option)).text();

    for (Setting<?> setting : SettingCatalog.APPLIED) {
      assertThat(help.replaceAll("\\s+", " "))
          .contains("--" + setting.name() + " ", setting.summary());
    }
    assertThat(help).contains("--databases 16\n      Number of databases. Takes 1 to 1024.\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--version", "-v"})
  void theVersionComesFromTheBuild(String option) {
    assertThat(((CommandLine.Print) parse(option)).text()).matches("Santoku \\d+\\.\\d+\\.\\S+\n");
  }

  private Map<String, String> values(String... arguments) {
    return settings(arguments).asConfiguration().values();
  }

  private Settings settings(String... arguments) {
    return ((CommandLine.Serve) parse(arguments)).settings();
  }

  private CommandLine.Request parse(String... arguments) {
    return CommandLine.parse(arguments, new ByteArrayInputStream(standardInput.getBytes(UTF_8)));
  }
}
