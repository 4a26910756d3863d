package io.santoku.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/// A new key, and a certificate for it that is good for 127.0.0.1 and may certify others.
public record Identity(KeyPair keys, X509Certificate certificate) {
  private static final Duration DAY = Duration.ofDays(1);

  public static Identity authority(String name) {
    return authority(name, Instant.now().plus(DAY));
  }

  /// It is valid for the two days before `end`.
  public static Identity authority(String name, Instant end) {
    return make(name, null, end);
  }

  public Identity issue(String name) {
    return make(name, this, Instant.now().plus(DAY));
  }

  public Identity issueExpired(String name) {
    return make(name, this, Instant.now().minus(DAY));
  }

  /// The settings of a server that this authority certifies, as it must its clients. The files are
  /// `ca.crt`, `server.crt` and `server.key`.
  public List<String> serverSettings(Path directory) {
    Identity server = issue("server");
    return List.of(
        "tls-ca-cert-file " + writeCertificate(directory.resolve("ca.crt")),
        "tls-cert-file " + server.writeCertificate(directory.resolve("server.crt")),
        "tls-key-file " + server.writeKey(directory.resolve("server.key")));
  }

  public Path writeCertificate(Path file) {
    return unchecked(() -> write(file, certificate));
  }

  public Path writeKey(Path file) {
    return unchecked(() -> write(file, new JcaPKCS8Generator(keys.getPrivate(), null)));
  }

  public KeyManagerFactory asKeyManager() {
    return unchecked(() -> {
      KeyStore store = emptyStore();
      store.setKeyEntry("own", keys.getPrivate(), new char[0], new X509Certificate[] {certificate});
      var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(store, new char[0]);
      return factory;
    });
  }

  public TrustManagerFactory asTrustManager() {
    return unchecked(() -> {
      KeyStore store = emptyStore();
      store.setCertificateEntry("authority", certificate);
      var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      return factory;
    });
  }

  /// For clients that trust this authority and show `own`, unless that is null.
  public SSLContext clientContext(Identity own) {
    return unchecked(() -> {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          own == null ? null : own.asKeyManager().getKeyManagers(),
          asTrustManager().getTrustManagers(),
          null);
      return context;
    });
  }

  /// Connects on loopback, and leaves the handshake to the first read or write.
  public static SSLSocket socket(SSLContext context, int port) {
    return unchecked(() -> {
      var socket =
          (SSLSocket)
              context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port);
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(30_000);
      return socket;
    });
  }

  @SuppressWarnings("JavaUtilDate")
  private static Identity make(String name, Identity issuer, Instant end) {
    return unchecked(() -> {
      KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
      var subject = new X500Principal("CN=" + name);
      var address = new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1"));
      var signer =
          new JcaContentSignerBuilder("SHA256withECDSA")
              .build((issuer == null ? keys : issuer.keys).getPrivate());
      var signed =
          new JcaX509v3CertificateBuilder(
                  issuer == null ? subject : issuer.certificate.getSubjectX500Principal(),
                  new BigInteger(64, new SecureRandom()),
                  Date.from(end.minus(DAY.multipliedBy(2))),
                  Date.from(end),
                  subject,
                  keys.getPublic())
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
              .addExtension(Extension.subjectAlternativeName, false, address)
              .build(signer);
      return new Identity(keys, new JcaX509CertificateConverter().getCertificate(signed));
    });
  }

  private static Path write(Path file, Object block) throws IOException {
    try (var writer = new JcaPEMWriter(Files.newBufferedWriter(file))) {
      writer.writeObject(block);
    }
    return file;
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  private static <T> T unchecked(Step<T> step) {
    try {
      return step.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private interface Step<T> {
    T run() throws IOException, GeneralSecurityException, OperatorCreationException;
  }
}
