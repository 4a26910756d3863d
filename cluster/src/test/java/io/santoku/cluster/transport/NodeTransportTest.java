package io.santoku.cluster.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.network.tls.TlsContext;
import io.santoku.network.tls.TlsOptions;
import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeTransportTest {
  private static final String SECRET = "open sesame";
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final byte[] GREETING = {1, 2, 3};

  private final List<NodeTransport> opened = new ArrayList<>();
  private @TempDir Path directory;
  private PeerId address;

  @BeforeEach
  void chooseAddress() throws IOException {
    address = LocalPeers.unused();
  }

  @AfterEach
  void close() {
    opened.forEach(NodeTransport::close);
  }

  @Test
  void questionsOfAnySizeArriveWholeAndInOrder() throws IOException {
    var seen = new CopyOnWriteArrayList<Integer>();
    listen(SECRET, null)
        .handle(
            "echo",
            request -> {
              seen.add(request.length);
              return completedFuture(request);
            });
    NodeTransport caller = caller(SECRET, null);
    var random = new Random(1);
    List<byte[]> requests =
        IntStream.range(0, 300).mapToObj(i -> new byte[i == 7 ? 3 << 20 : i]).toList();
    requests.forEach(random::nextBytes);

    var answers =
        requests.stream().map(each -> caller.ask(address, "echo", each, PATIENCE)).toList();

    assertThat(answers.stream().map(CompletableFuture::join)).containsExactlyElementsOf(requests);
    assertThat(seen).isEqualTo(requests.stream().map(each -> each.length).toList());
  }

  @Test
  void aQuestionThatFailsSaysWhyAndSpoilsNoOther() throws IOException {
    NodeTransport listener = listen(SECRET, null);
    listener.handle("refuse", _ -> CompletableFuture.failedFuture(new IOException("not today")));
    listener.handle("ignore", _ -> new CompletableFuture<>());
    NodeTransport caller = caller(SECRET, null);

    assertThatThrownBy(caller.ask(address, "refuse", GREETING, PATIENCE)::join)
        .hasRootCauseMessage("not today");
    assertThatThrownBy(caller.ask(address, "other", GREETING, PATIENCE)::join)
        .hasRootCauseMessage("the node does not answer 'other'");
    assertThatThrownBy(caller.ask(address, "ignore", GREETING, Duration.ofMillis(1))::join)
        .hasCauseInstanceOf(TimeoutException.class);
    assertThatThrownBy(caller.ask(address, "echo", new byte[Frame.MAX_BODY_BYTES], PATIENCE)::join)
        .hasMessageContaining("a message between nodes may have");
    assertThat(echo(caller)).isEqualTo(GREETING);
  }

  @Test
  void aNodeIsReachedOnceItIsBack() throws IOException {
    NodeTransport caller = caller(SECRET, null);
    NodeTransport listener = listen(SECRET, null);
    assertThat(echo(caller)).isEqualTo(GREETING);

    listener.close();
    assertThatThrownBy(() -> echo(caller)).hasMessageContaining("Cannot reach node " + address);

    listen(SECRET, null);
    assertThat(echo(caller)).isEqualTo(GREETING);
  }

  @Test
  void anotherSecretIsRefused() throws IOException {
    listen(SECRET, null);
    assertThatThrownBy(() -> echo(caller("other", null))).hasMessageContaining("raft-secret");
  }

  @Test
  void aClientOfAnotherProtocolIsToldNothing() throws IOException {
    listen(SECRET, null);
    try (var socket = new Socket(address.getIp(), address.getPort())) {
      socket.getOutputStream().write("PING\r\n".getBytes(ISO_8859_1));
      assertThat(socket.getInputStream().readAllBytes()).isEmpty();
    }
  }

  @Test
  void theCallerNamesItselfAndRefusesAnotherVersion() throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var answer = listen(SECRET, null).ask(LocalPeers.at(server), "echo", GREETING, PATIENCE);
      try (Socket socket = server.accept()) {
        var input = new DataInputStream(socket.getInputStream());
        assertThat(new String(input.readNBytes(input.readInt()), ISO_8859_1))
            .endsWith(address.toString())
            .doesNotContain(SECRET);

        socket.getOutputStream().write("\0\0\0\10SANTOKU\11".getBytes(ISO_8859_1));
        assertThatThrownBy(answer::join).hasMessageContaining("version 9");
      }
    }
  }

  @Test
  void whatWaitsForASilentNodeIsBounded() throws IOException {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      NodeTransport caller = caller(SECRET, null);
      var waiting = caller.ask(LocalPeers.at(silent), "echo", new byte[33 << 20], PATIENCE);

      assertThatThrownBy(caller.ask(LocalPeers.at(silent), "echo", GREETING, PATIENCE)::join)
          .hasMessageContaining("too far behind");
      assertThatThrownBy(waiting::join).hasMessageContaining("did not prove the secret in time");
    }
  }

  @Test
  void withTlsEachEndChecksTheOthersCertificate() throws Exception {
    issue("ours");
    issue("theirs");
    listen(SECRET, tls("ours", "ours"));

    for (TlsContext wrong : new TlsContext[] {tls("theirs", "ours"), tls("ours", "theirs"), null}) {
      assertThatThrownBy(() -> echo(caller(SECRET, wrong))).hasMessageContaining("Cannot reach");
    }
    assertThatThrownBy(() -> echo(caller("other", tls("ours", "ours"))))
        .hasMessageContaining("raft-secret");
    assertThat(echo(caller(SECRET, tls("ours", "ours")))).isEqualTo(GREETING);
  }

  private byte[] echo(NodeTransport caller) {
    return caller.ask(address, "echo", GREETING, PATIENCE).join();
  }

  private NodeTransport listen(String secret, TlsContext tls) throws IOException {
    opened.add(LocalPeers.listen(address, secret, tls));
    opened.getLast().handle("echo", CompletableFuture::completedFuture);
    return opened.getLast();
  }

  private NodeTransport caller(String secret, TlsContext tls) throws IOException {
    opened.add(LocalPeers.listen(LocalPeers.unused(), secret, tls));
    return opened.getLast();
  }

  private TlsContext tls(String own, String trusted) throws Exception {
    return new TlsContext(
        new TlsOptions(
            directory.resolve(own),
            directory.resolve(own + ".key"),
            () -> new byte[0],
            directory.resolve(trusted),
            null,
            TlsOptions.ClientCertificate.NOT_ASKED_FOR,
            "",
            "",
            "",
            false,
            Duration.ZERO,
            0));
  }

  private void issue(String name) throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
    var subject = new X500Principal("CN=" + name);
    Date start = Date.from(Instant.EPOCH);
    Date end = Date.from(Instant.now().plus(Duration.ofDays(1)));
    var certificate =
        new JcaX509v3CertificateBuilder(
                subject, BigInteger.ONE, start, end, subject, keys.getPublic())
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
    writePem(name, "CERTIFICATE", certificate.getEncoded());
    writePem(name + ".key", "PRIVATE KEY", keys.getPrivate().getEncoded());
  }

  private void writePem(String name, String label, byte[] bytes) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(bytes);
    Files.writeString(
        directory.resolve(name),
        "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
  }
}
