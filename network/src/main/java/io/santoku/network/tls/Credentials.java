package io.santoku.network.tls;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/// Who the server is and whom it trusts, as read from the files at one moment. Not thread-safe.
final class Credentials {
  private static final String HASHED_NAME = "[0-9a-f]{8}\\.[0-9]+";
  private static final int MAX_CHAIN_LENGTH = 10;

  private final KeyManagerFactory identity;
  private final List<X509Certificate> authorities;
  private Trust trust;

  Credentials(TlsOptions options) throws TlsException, GeneralSecurityException {
    authorities = readAuthorities(options);
    List<X509Certificate> chain = new PemFile(options.certificateFile()).certificates();
    if (chain.size() == 1) {
      chain = completeChain(chain.getFirst(), authorities);
    }
    PrivateKey key = readKey(options, chain.getFirst().getPublicKey());

    var noPassword = new char[0];
    KeyStore own = emptyStore();
    own.setKeyEntry("server", key, noPassword, chain.toArray(X509Certificate[]::new));
    identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    identity.init(own, noPassword);

    trust = Trust.of(authorities, Instant.now());
  }

  /// Whether an authority has expired, or become valid, since the last context was made.
  boolean isTrustOutdated() {
    return !Instant.now().isBefore(trust.until());
  }

  /// A context that knows no session of any other.
  SSLContext newContext() throws GeneralSecurityException {
    if (isTrustOutdated()) {
      trust = Trust.of(authorities, Instant.now());
    }
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(identity.getKeyManagers(), trust.managers().getTrustManagers(), null);
    return context;
  }

  private static List<X509Certificate> readAuthorities(TlsOptions options) throws TlsException {
    var authorities = new ArrayList<X509Certificate>();
    if (options.authorityFile() != null) {
      authorities.addAll(new PemFile(options.authorityFile()).certificates());
    }
    if (options.authorityDirectory() != null) {
      for (Path file : hashedFiles(options.authorityDirectory())) {
        authorities.addAll(new PemFile(file).certificates());
      }
    }
    return authorities;
  }

  /// OpenSSL trusts no other file in the directory, so its owner may keep anything there.
  private static List<Path> hashedFiles(Path directory) throws TlsException {
    List<Path> files;
    try (Stream<Path> entries = Files.list(directory)) {
      files =
          entries
              .filter(file -> String.valueOf(file.getFileName()).matches(HASHED_NAME))
              .filter(Files::exists)
              .toList();
    } catch (IOException _) {
      throw new TlsException(directory, "not a directory that can be read");
    }
    if (files.isEmpty()) {
      throw new TlsException(directory, "holds no certificate named by `openssl rehash`");
    }
    return files;
  }

  /// As OpenSSL does for a certificate that comes alone.
  private static List<X509Certificate> completeChain(
      X509Certificate own, List<X509Certificate> authorities) {
    var chain = new ArrayList<X509Certificate>();
    for (X509Certificate next = own;
        next != null && !chain.contains(next) && chain.size() < MAX_CHAIN_LENGTH;
        next = issuerOf(next, authorities)) {
      chain.add(next);
    }
    return chain;
  }

  private static @Nullable X509Certificate issuerOf(
      X509Certificate certificate, List<X509Certificate> authorities) {
    for (X509Certificate authority : authorities) {
      try {
        if (authority.getSubjectX500Principal().equals(certificate.getIssuerX500Principal())) {
          authority.checkValidity();
          certificate.verify(authority.getPublicKey());
          return authority;
        }
      } catch (GeneralSecurityException _) {
        // An authority that has been renewed has several certificates of one name.
      }
    }
    return null;
  }

  private static PrivateKey readKey(TlsOptions options, PublicKey certified) throws TlsException {
    var stored = new PemFile(options.keyFile()).privateKey(options.keyPassword().get());
    try {
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(stored.getEncoded()));
      if (arePair(key, certified)) {
        return key;
      }
    } catch (GeneralSecurityException | IOException _) {
      // The message below covers these too.
    }
    throw new TlsException(
        options.keyFile(),
        "not the key of "
            + options.certificateFile()
            + ", or not RSA, EdDSA or ECDSA on P-256, P-384 or P-521");
  }

  private static boolean arePair(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    if (key instanceof RSAKey own && certified instanceof RSAKey other) {
      return own.getModulus().equals(other.getModulus());
    }
    var signature =
        Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "EdDSA");
    signature.initSign(key);
    byte[] proof = signature.sign();
    signature.initVerify(certified);
    return signature.verify(proof);
  }

  /// It never leaves memory. PKCS #12 would spend a long time encrypting the key all the same.
  static KeyStore emptyStore() throws GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    try {
      store.load(null, null);
    } catch (IOException e) {
      throw new AssertionError("nothing is read", e);
    }
    return store;
  }
}
