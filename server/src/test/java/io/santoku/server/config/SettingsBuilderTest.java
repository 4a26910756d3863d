package io.santoku.server.config;

import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.SettingCatalog.MAXCLIENTS;
import static io.santoku.server.config.SettingCatalog.MAXMEMORY;
import static io.santoku.server.config.SettingCatalog.PORT;
import static io.santoku.server.config.SettingCatalog.REQUIREPASS;
import static io.santoku.server.config.SettingCatalog.TIMEOUT;
import static io.santoku.server.config.SettingCatalog.UNIXSOCKETPERM;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsBuilderTest {
  private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);

  @TempDir Path directory;

  @Test
  void commentsAndBlankLinesAreSkippedAndTheLastValueWins() {
    Settings settings = load("# it's a comment\n\n  PORT 1\n\tport '2' \nMaxMemory 1GB");

    assertThat(settings.get(PORT)).isEqualTo(2);
    assertThat(settings.get(MAXMEMORY)).isEqualTo(1L << 30);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void filesSavedOnWindowsGiveTheSameBytes(String charset) {
    String text = BYTE_ORDER_MARK + "port 1\r\nrequirepass voilà\r\n";

    Settings settings = load(text.getBytes(Charset.forName(charset)));

    assertThat(settings.get(PORT)).isEqualTo(1);
    assertThat(settings.get(REQUIREPASS).bytes()).isEqualTo("voilà".getBytes(UTF_8));
  }

  @Test
  void bytesThatAreNotUtf8AreKept() {
    Settings settings = load("requirepass \"é\\x00\"".getBytes(ISO_8859_1));

    assertThat(settings.get(REQUIREPASS).bytes()).containsExactly(0xE9, 0);
  }

  @Test
  void utf16WithoutAMarkIsRefused() {
    assertThatThrownBy(() -> load("port 1".getBytes(UTF_16LE)))
        .hasMessage("a.conf: holds zero bytes; it must be text, saved as UTF-8");
  }

  @Test
  void aZeroByteDoesNotCutALineShort() {
    String reason = "holds a zero byte, which would hide the rest of the line";

    assertThatThrownBy(() -> Settings.builder().setLine("here", "\0port 1"))
        .hasMessage("here: " + reason);
    assertThatThrownBy(() -> Settings.builder().set("user", "u on +@all\0 -flushall"))
        .hasMessage("settings: " + reason);
  }

  @Test
  void permissionsAreOctal() {
    Settings settings = load("unixsocketperm 0770");

    assertThat(settings.get(UNIXSOCKETPERM)).isEqualTo(0b111_111_000);
    assertThat(settings.asConfiguration().values()).containsEntry("unixsocketperm", "770");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          prot 1              | unknown setting 'prot'
          port=1              | expected a plain space after 'port'
          [server]            | expected the name of a setting, or # for a comment
          port                | port: the value is missing
          port 1 2            | port: expected one value but found 2; quote a value that holds spaces
          port 1 # main       | port: a comment needs a line of its own
          bind ::1 # local    | bind: a comment needs a line of its own
          bind ::1,127.0.0.1  | bind: expected addresses or host names, separated by spaces
          port 65536          | port: argument must be between 0 and 65535 inclusive
          port "1             | a quote is left open, or closes in the middle of a word
          unixsocketperm 778  | unixsocketperm: argument couldn't be parsed as an octal number
          unixsocketperm 1000 | unixsocketperm: argument must be between 0 and 777 inclusive
          logfile "\\xff"     | logfile: the path is not valid UTF-8
          activedefrag maybe  | activedefrag: argument must be 'yes' or 'no'
          save 60             | save: Invalid save parameters
          """)
  void aBadLineIsReportedWithItsPlaceAndCause(String line, String cause) {
    assertThatThrownBy(() -> load("# first\r\n\r\n" + line))
        .isInstanceOf(SettingException.class)
        .hasMessage("a.conf:3: " + cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "requirepass hunter2 hunter2",
        "requirepass \"hunter2",
        "requirepas hunter2",
        "requirepass=hunter2",
        "\"requirepass hunter2\"",
        "raft-secret hunter2 hunter2"
      })
  void noMessageRevealsAPassword(String line) {
    assertThatThrownBy(() -> load(line))
        .isInstanceOf(SettingException.class)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "aof-load-truncated no",
        "tls-cluster yes",
        "tls-dh-params-file dh.pem",
        "loadmodule search.so",
        "min-replicas-to-write 1",
        "maxmemory-clients 10%",
        "rdma-port 8080"
      })
  void aMissingFeatureStopsTheStart(String text) {
    assertThatThrownBy(() -> load(text))
        .hasMessageStartingWith("a.conf:1: ")
        .hasMessageContaining("not supported yet");
  }

  @Test
  void aMissingFeatureThatEndsUpOffPassesInSilence() {
    Settings settings =
        load(
            """
            tls-cluster yes
            tls-cluster no
            replicaof NO ONE
            """);

    assertThat(settings.startupNotes().warnings()).isEmpty();
    assertThat(settings.startupNotes().ignoredNames()).isEmpty();
  }

  @Test
  void saveLinesReplaceTheDefaultRulesAndThenAddUp() {
    assertThat(load("save 900 1\nsave 300 10").asConfiguration().values())
        .containsEntry("save", "900 1 300 10");
    assertThat(load("save 900 1\nsave \"\"\nsave 5 5").asConfiguration().values())
        .containsEntry("save", "5 5");
  }

  @Test
  void daemonizeWarnsAndStaysOff() {
    Settings settings = load("daemonize yes");

    assertThat(settings.startupNotes().warnings())
        .satisfiesExactly(
            daemonize -> assertThat(daemonize).startsWith("a.conf:1: ").contains("foreground"));
    assertThat(settings.asConfiguration().values()).containsEntry("daemonize", "no");
  }

  @Test
  void ignoredSettingsAreListedOnceEach() {
    Settings settings = load("hz 20\nport 1\nslave-read-only no\nHZ 30");

    assertThat(settings.startupNotes().ignoredNames()).containsExactly("hz", "replica-read-only");
  }

  @Test
  void onlyTheLastDirMustExist() {
    String absent = "dir '" + directory.resolve("absent") + "'\n";

    assertThatThrownBy(() -> load(absent))
        .hasMessage("a.conf:1: dir: no such directory: " + directory.resolve("absent"));
    assertThat(load(absent + "dir '" + directory + "'").get(DIR)).isEqualTo(directory);
  }

  @Test
  void includesApplyInPlaceAndInNameOrder() throws IOException {
    write("conf.d/b.conf", "port 2\ntimeout 2");
    write("conf.d/a.conf", "port 1\nmaxclients 1");
    write("conf.d/.swap.conf", "nonsense");

    Settings settings = loadInDirectory("include c*/*.conf\ninclude none/*.conf\ntimeout 3");

    assertThat(settings.get(MAXCLIENTS)).isEqualTo(1);
    assertThat(settings.get(PORT)).isEqualTo(2);
    assertThat(settings.get(TIMEOUT)).isEqualTo(3);
  }

  @Test
  void anErrorInAnIncludedFileNamesThatFile() throws IOException {
    write("inner.conf", "\nnope 1");

    assertThatThrownBy(() -> loadInDirectory("include inner.conf"))
        .hasMessage(directory.resolve("inner.conf") + ":2: unknown setting 'nope'");
  }

  @Test
  void aMissingIncludeIsReportedWhereItWasNamed() {
    assertThatThrownBy(() -> loadInDirectory("include absent.conf"))
        .hasMessage(
            "a.conf:2: include: %s cannot be read: no such file", directory.resolve("absent.conf"));
  }

  @Test
  void aFileThatIncludesItselfIsStopped() throws IOException {
    write("loop.conf", "include *.conf");

    assertThatThrownBy(() -> loadInDirectory("include loop.conf"))
        .hasMessageContaining("loop.conf:1: include: nested more than 16 deep");
  }

  private void write(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private Settings loadInDirectory(String text) {
    return load("dir '" + directory + "'\n" + text);
  }

  private static Settings load(String text) {
    return load(text.getBytes(UTF_8));
  }

  private static Settings load(byte[] bytes) {
    return Settings.builder().load(new ByteArrayInputStream(bytes), "a.conf").build();
  }
}
