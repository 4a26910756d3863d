package io.santoku.network.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.jspecify.annotations.Nullable;

/// A file of PEM blocks. As in OpenSSL, text between blocks and blocks of other kinds are skipped,
/// so one file may hold both a key and its certificates.
final class PemFile {
  /// Many times a bundle of every public authority.
  private static final int MAX_BYTES = 4 << 20;

  private static final String BYTE_ORDER_MARK = "\357\273\277";

  private final Path path;
  private final List<PemObject> blocks = new ArrayList<>();

  PemFile(Path path) throws TlsException {
    this.path = path;
    String text = read(path).replace(BYTE_ORDER_MARK, "");
    try (var reader = new PemReader(new StringReader(text))) {
      for (var block = reader.readPemObject(); block != null; block = reader.readPemObject()) {
        blocks.add(block);
      }
    } catch (IOException | RuntimeException _) {
      throw new TlsException(path, "a PEM block is damaged or cut short");
    }
  }

  /// At least one, in the order of the file.
  List<X509Certificate> certificates() throws TlsException {
    var certificates = new ArrayList<X509Certificate>();
    try {
      var factory = CertificateFactory.getInstance("X.509");
      for (PemObject block : blocks) {
        if (block.getType().equals(PEMParser.TYPE_CERTIFICATE)) {
          var bytes = new ByteArrayInputStream(block.getContent());
          certificates.add((X509Certificate) factory.generateCertificate(bytes));
        }
      }
    } catch (CertificateException _) {
      throw new TlsException(path, "a certificate is damaged, or of a kind that the JDK lacks");
    }
    if (certificates.isEmpty()) {
      throw new TlsException(path, "holds no certificate in PEM form");
    }
    return certificates;
  }

  /// The first key, whether it is in PKCS #8, PKCS #1 or SEC 1 form.
  PrivateKeyInfo privateKey(byte[] password) throws TlsException {
    for (PemObject block : blocks) {
      if (block.getType().endsWith(PEMParser.TYPE_PRIVATE_KEY)) {
        return switch (parse(block)) {
          case PrivateKeyInfo key -> key;
          case PEMKeyPair pair -> pair.getPrivateKeyInfo();
          case PKCS8EncryptedPrivateKeyInfo key -> decrypt(password, chars -> unlock(key, chars));
          case PEMEncryptedKeyPair pair ->
              decrypt(
                  password,
                  chars ->
                      pair.decryptKeyPair(new BcPEMDecryptorProvider(chars)).getPrivateKeyInfo());
          case null, default ->
              throw new TlsException(path, "the private key is damaged, or of an unknown kind");
        };
      }
    }
    throw new TlsException(path, "holds no private key in PEM form");
  }

  private interface Decryption {
    PrivateKeyInfo with(char[] password) throws IOException, PKCSException;
  }

  /// OpenSSL uses a password's bytes. The library wants chars, which some of its schemes turn into
  /// UTF-8 and others into one byte each.
  private PrivateKeyInfo decrypt(byte[] password, Decryption decryption) throws TlsException {
    if (password.length == 0) {
      throw new TlsException(path, "the private key is encrypted, and no password is set");
    }
    for (String spelling : List.of(new String(password, UTF_8), new String(password, ISO_8859_1))) {
      try {
        return decryption.with(spelling.toCharArray());
      } catch (IOException | PKCSException | RuntimeException _) {
        // A wrong password shows as bad padding or as nonsense.
      }
    }
    throw new TlsException(path, "the password does not decrypt the private key");
  }

  /// The JDK lacks 3DES and scrypt here. The provider is not registered, so the JVM is unchanged.
  private static PrivateKeyInfo unlock(PKCS8EncryptedPrivateKeyInfo key, char[] password)
      throws PKCSException {
    return key.decryptPrivateKeyInfo(
        new JcePKCSPBEInputDecryptorProviderBuilder()
            .setProvider(new BouncyCastleProvider())
            .build(password));
  }

  private static @Nullable Object parse(PemObject block) {
    try (var parser =
        new PEMParser(new StringReader("")) {
          @Override
          public PemObject readPemObject() {
            return block;
          }
        }) {
      return parser.readObject();
    } catch (IOException | RuntimeException _) {
      return null;
    }
  }

  /// Only a regular file is opened, since a pipe or a device could keep the caller for ever.
  private static String read(Path path) throws TlsException {
    if (!Files.isRegularFile(path)) {
      throw new TlsException(path, Files.exists(path) ? "not a regular file" : "no such file");
    }
    byte[] bytes;
    try (InputStream input = Files.newInputStream(path)) {
      bytes = input.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new TlsException(
          path, e instanceof AccessDeniedException ? "permission denied" : "cannot be read");
    }
    if (bytes.length > MAX_BYTES) {
      throw new TlsException(path, "too large to be a PEM file");
    }
    return new String(bytes, ISO_8859_1);
  }
}
