package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.RespClient.encode;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.Santoku;
import io.santoku.wire.Identity;
import io.santoku.wire.Info;
import io.santoku.wire.RealRedis;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Handshakes and settings. [TransportTest] and [ClientLimitsTest] cover what follows a handshake.
class TlsTest {
  private final Identity authority = Identity.authority("authority");
  private final Identity alice = authority.issue("alice");
  private final SSLContext asAlice = authority.clientContext(alice);

  @TempDir Path directory;
  @AutoClose private ServerUnderTest server;
  private RespClient admin;

  @BeforeEach
  void start() {
    server = ServerUnderTest.startWithTls(authority.serverSettings(directory));
    admin = server.connect();
  }

  @ParameterizedTest
  @CsvSource({"yes, false, false", "optional, true, false", "no, true, true"})
  void clientsNeedTheCertificatesThatTheSettingAsksFor(
      String setting, boolean servesAnonymous, boolean servesInvalid) {
    configure("tls-auth-clients", setting);
    Identity forger = Identity.authority("authority");

    for (String protocol : List.of("TLSv1.2", "TLSv1.3")) {
      configure("tls-protocols", protocol);
      assertThat(isServed(asAlice)).isTrue();
      assertThat(isServed(authority.clientContext(null))).isEqualTo(servesAnonymous);
      assertThat(isServed(authority.clientContext(forger.issue("alice")))).isEqualTo(servesInvalid);
      assertThat(isServed(authority.clientContext(authority.issueExpired("bob"))))
          .isEqualTo(servesInvalid);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 3})
  void anAuthorityOutsideItsDatesIsNotTrusted(int daysUntilEnd) {
    Identity untimely = trustOnly(Instant.now().plus(Duration.ofDays(daysUntilEnd)));

    assertThat(isServed(authority.clientContext(untimely.issue("bob")))).isFalse();
    assertThat(isServed(authority.clientContext(untimely))).isFalse();
  }

  @Test
  void anAuthorityThatExpiresLosesItsClientsAndTheirSessions() {
    SSLContext asBob =
        authority.clientContext(trustOnly(Instant.now().plusSeconds(5)).issue("bob"));

    assertThat(isServed(asBob)).isTrue();
    eventually(() -> assertThat(isServed(asBob)).isFalse());
  }

  @Test
  void onlyTheHashedFilesOfADirectoryAreTrusted() throws IOException {
    Path trusted = Files.createDirectory(directory.resolve("trusted"));
    Identity linked = Identity.authority("linked");
    Identity stray = Identity.authority("stray");
    stray.writeCertificate(trusted.resolve("stray.pem"));
    assertRefused("tls-ca-cert-dir", trusted);

    Files.createSymbolicLink(
        trusted.resolve("0123abcd.0"), linked.writeCertificate(trusted.resolve("linked.pem")));
    configure("tls-ca-cert-dir", trusted);

    assertThat(isServed(authority.clientContext(linked.issue("bob")))).isTrue();
    assertThat(isServed(authority.clientContext(stray.issue("eve")))).isFalse();
    assertThat(isServed(asAlice)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"server.crt", "ca.crt"})
  void anIntermediateAuthorityIsSentFromEitherFile(String file) throws IOException {
    Identity intermediate = authority.issue("intermediate");
    renew(intermediate.issue("renewed"));
    String block = Files.readString(intermediate.writeCertificate(directory.resolve("more.crt")));
    Files.writeString(directory.resolve(file), Files.readString(directory.resolve(file)) + block);

    configure("tls-cert-file", directory.resolve("server.crt"));

    assertThat(session().getPeerCertificates()[1]).isEqualTo(intermediate.certificate());
  }

  @Test
  void namingTheSameFileAgainReloadsItAndKeepsClients() throws IOException {
    RespClient old = server.connect(asAlice);
    old.call("PING");
    renew(authority.issue("renewed"));
    assertThat(session().getPeerPrincipal().getName()).isEqualTo("CN=server");

    configure("tls-cert-file", directory.resolve("server.crt"));

    assertThat(session().getPeerPrincipal().getName()).isEqualTo("CN=renewed");
    assertThat(old.query("PING").text()).isEqualTo("PONG");
  }

  @Test
  void aNewKeyAndCertificateAreTakenOnlyTogether() throws IOException {
    Identity renewed = authority.issue("renewed");
    Path certificate = renewed.writeCertificate(directory.resolve("new.crt"));
    Path key = renewed.writeKey(directory.resolve("new.key"));
    assertRefused("tls-cert-file", certificate);
    assertRefused("tls-key-file", key);
    assertThat(set("tls-cert-file", certificate, "tls-key-file", key, "timeout", "x").isError())
        .isTrue();
    assertThat(session().getPeerPrincipal().getName()).isEqualTo("CN=server");

    configure("tls-cert-file", certificate, "tls-key-file", key);

    assertThat(session().getPeerPrincipal().getName()).isEqualTo("CN=renewed");
  }

  @ParameterizedTest
  @CsvSource({
    "tls-cert-file, /no/such/file",
    "tls-key-file, ''",
    "tls-ca-cert-file, ''",
    "tls-ca-cert-dir, /no/such/directory",
    "tls-protocols, TLSv1.1 TLSv1.2",
    "tls-ciphers, HIGH:!SHA11",
    "tls-ciphersuites, TLS_AES_128_CCM_SHA256"
  })
  void aBadValueLeavesEverythingAsItWas(String name, String value) {
    Resp before = admin.query("CONFIG", "GET", "*");

    assertThat(set("timeout", 77, name, value).text()).isEqualTo(refusal(name));

    assertThat(admin.query("CONFIG", "GET", "*")).isEqualTo(before);
    assertThat(isServed(asAlice)).isTrue();
  }

  @Test
  void aClientWhoseAuthorityIsDroppedCannotResume() {
    assertThat(isServed(asAlice)).isTrue();

    configure(
        "tls-ca-cert-file", Identity.authority("other").writeCertificate(directory.resolve("o")));

    assertThat(isServed(asAlice)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void sessionsAreResumedOnlyWhileTheSettingsAllow(String protocol) {
    configure("tls-protocols", protocol);
    assertThat(session().getProtocol()).isEqualTo(protocol);
    assertThat(resumes(session())).isTrue();

    configure("tls-session-cache-timeout", 1);
    SSLSession brief = session();
    eventually(() -> assertThat(resumes(brief)).isFalse());

    configure("tls-session-caching", "no", "tls-session-cache-timeout", 300);
    assertThat(resumes(session())).isFalse();
  }

  @Test
  void aProtocolThatIsNotListedIsNotSpoken() {
    configure("tls-protocols", "tlsv1.3");
    SSLSocket socket = Identity.socket(asAlice, server.tlsPort());
    socket.setEnabledProtocols(new String[] {"TLSv1.2"});

    assertThat(isServed(socket)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "TLSv1.2, no, TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
    "TLSv1.2, yes, TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
    "TLSv1.3, no, TLS_AES_128_GCM_SHA256",
    "TLSv1.3, yes, TLS_CHACHA20_POLY1305_SHA256"
  })
  void theCipherIsOneOfThoseListed(String protocol, String serverChooses, String expected) {
    configure("tls-protocols", protocol, "tls-prefer-server-ciphers", serverChooses);
    configure("tls-ciphers", "ECDHE-ECDSA-CHACHA20-POLY1305:ECDHE+AESGCM");
    configure("tls-ciphersuites", "TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256");

    assertThat(session().getCipherSuite()).isEqualTo(expected);
  }

  @Test
  void aClientCannotRenegotiate() throws IOException {
    configure("tls-protocols", "TLSv1.2");
    try (SSLSocket socket = Identity.socket(asAlice, server.tlsPort())) {
      socket.startHandshake();

      assertThatThrownBy(
              () -> {
                socket.startHandshake();
                RespClient.over(socket).call("PING");
              })
          .isInstanceOfAny(IOException.class, UncheckedIOException.class);
    }
  }

  @Test
  void aClientThatUpdatesItsKeysIsStillServed() throws IOException {
    try (SSLSocket socket = Identity.socket(asAlice, server.tlsPort())) {
      for (int i = 1; i <= 200; i++) {
        socket.startHandshake();
        assertThat(RespClient.over(socket).query("INCR", "n").asLong()).isEqualTo(i);
      }
    }
  }

  @Test
  void plainTextIsNotRun() {
    try (var plain = RespClient.connect(server.tlsPort())) {
      plain.send("SET", "k", "v");

      assertThat(plain.readUntilClosed()).doesNotContain("OK");
    }
    assertThat(admin.query("EXISTS", "k").asLong()).isZero();
  }

  @Test
  void aHandshakeCountsAsAClientUntilItTimesOut() {
    configure("maxclients", 2, "client-stall-timeout", 3);
    try (var halfway = RespClient.connect(server.tlsPort())) {
      halfway.sendRaw("\026\003\001\001");
      eventually(() -> assertThat(Info.of(admin).number("connected_clients")).isEqualTo(2));

      assertThat(server.connect().readUntilClosed()).contains("max number of clients");
      assertThat(halfway.readUntilClosed()).doesNotContain("ERR");
    }
    eventually(() -> assertThat(isServed(asAlice)).isTrue());
  }

  @Test
  void anEndOfInputWithNoCloseNotifyIsAHalfCloseToo() throws IOException {
    admin.call("SET", "k", "x".repeat(1 << 20));
    try (var tcp = new Socket(InetAddress.getLoopbackAddress(), server.tlsPort());
        var socket =
            (SSLSocket)
                asAlice.getSocketFactory().createSocket(tcp, "127.0.0.1", tcp.getPort(), false)) {
      RespClient client = RespClient.over(socket);
      client.sendRaw(encode("GET", "k").repeat(16));
      tcp.shutdownOutput();

      assertThat(client.read(16)).allMatch(reply -> reply.text().length() == 1 << 20);
      assertThat(client.readUntilClosed()).isEmpty();
    }
  }

  @Test
  void anEmbeddedServerCanSpeakTlsAlone() {
    try (var db =
            Santoku.builder()
                .set("port", "0")
                .tlsPort(0)
                .set("tls-cert-file", directory.resolve("server.crt").toString())
                .set("tls-key-file", directory.resolve("server.key").toString())
                .set("tls-auth-clients", "no")
                .start();
        var client =
            RespClient.over(Identity.socket(authority.clientContext(null), db.tlsPort()))) {
      assertThat(db.port()).isZero();
      assertThat(Info.of(client).number("tcp_port")).isEqualTo(db.tlsPort());
    }
  }

  @Test
  void aServerWithNoCertificateDoesNotStart() {
    assertThatThrownBy(() -> Santoku.builder().tlsPort(0).start())
        .hasMessage("Cannot set up TLS: tls-port needs both tls-cert-file and tls-key-file");
  }

  @Test
  @Tag("peers")
  void redisCliConnects() throws IOException {
    String cli = RealRedis.home(RealRedis.REFERENCE).resolve("bin/redis-cli").toString();
    alice.writeCertificate(directory.resolve("c.crt"));
    alice.writeKey(directory.resolve("c.key"));
    String options = "--tls --cacert ca.crt --cert c.crt --key c.key -p " + server.tlsPort();
    var command = Stream.concat(Stream.of(cli), Stream.of((options + " ECHO hi").split(" ")));

    Process process =
        new ProcessBuilder(command.toList())
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), ISO_8859_1)).isEqualTo("hi\n");
  }

  private Identity trustOnly(Instant end) {
    Identity dated = Identity.authority("dated", end);
    configure("tls-ca-cert-file", dated.writeCertificate(directory.resolve("dated.crt")));
    return dated;
  }

  private void renew(Identity renewed) {
    renewed.writeCertificate(directory.resolve("server.crt"));
    renewed.writeKey(directory.resolve("server.key"));
  }

  /// A resumed session keeps the time of the one that it comes from, and a new one gets a later.
  private boolean resumes(SSLSession earlier) {
    long createdMillis = earlier.getCreationTime();
    eventually(() -> assertThat(System.currentTimeMillis()).isGreaterThan(createdMillis));
    return session().getCreationTime() == createdMillis;
  }

  private SSLSession session() {
    SSLSocket socket = Identity.socket(asAlice, server.tlsPort());
    try (var client = RespClient.over(socket)) {
      client.call("PING");
      return socket.getSession();
    }
  }

  private boolean isServed(SSLContext context) {
    return isServed(Identity.socket(context, server.tlsPort()));
  }

  private static boolean isServed(SSLSocket socket) {
    try (var client = RespClient.over(socket)) {
      return client.query("PING").text().equals("PONG");
    } catch (UncheckedIOException refused) {
      return false;
    }
  }

  private Resp set(Object... pairs) {
    return admin.query("CONFIG", "SET", List.of(pairs));
  }

  private void configure(Object... pairs) {
    assertThat(set(pairs)).isEqualTo(Resp.OK);
  }

  private void assertRefused(String name, Object value) {
    assertThat(set(name, value).text()).isEqualTo(refusal(name));
  }

  private static String refusal(String name) {
    return "ERR CONFIG SET failed (possibly related to argument '"
        + name
        + "') - Unable to update TLS configuration. Check server logs.";
  }
}
