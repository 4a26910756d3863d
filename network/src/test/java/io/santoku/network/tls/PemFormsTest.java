package io.santoku.network.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import io.santoku.network.tls.TlsOptions.ClientCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Reads what the `openssl` command writes. A context is made only if the key fits its certificate.
class PemFormsTest {
  private static final String PASSWORD = "pässword 三徳";
  private static final String EC = "ecparam -name prime256v1 -genkey";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          genrsa 2048                     | pkcs8 -topk8 -nocrypt     | BEGIN PRIVATE KEY
          genrsa 2048                     | rsa -traditional          | BEGIN RSA PRIVATE KEY
          genrsa 2048                     | rsa -traditional -aes256  | DEK-Info: AES-256-CBC
          genrsa 2048                     | rsa -text                 | modulus:
          genpkey -algorithm RSA-PSS      | pkey                      | BEGIN PRIVATE KEY
          genpkey -algorithm ed25519      | pkey -aes128              | BEGIN ENCRYPTED
          ecparam -name secp384r1 -genkey | ec                        | BEGIN EC PRIVATE KEY
          ecparam -name secp521r1 -genkey | ec -no_public             | BEGIN EC PRIVATE KEY
          ecparam -name prime256v1 -genkey | ec -des3                 | DEK-Info: DES-EDE3-CBC
          ecparam -name prime256v1 -genkey | pkcs8 -topk8             | BEGIN ENCRYPTED
          ecparam -name prime256v1 -genkey | pkcs8 -topk8 -v2 des3    | BEGIN ENCRYPTED
          ecparam -name prime256v1 -genkey | pkcs8 -topk8 -scrypt     | BEGIN ENCRYPTED
          ecparam -name prime256v1 -genkey | pkcs8 -topk8 -v2 aes256 -v2prf hmacWithSHA1 | BEGIN ENCRYPTED
          ecparam -name prime256v1 -genkey | pkcs8 -topk8 -v1 PBE-SHA1-3DES | BEGIN ENCRYPTED
          """)
  void aKeyLoadsInEachForm(String generate, String convert, String sign) throws Exception {
    makeKeyAndCertificate(generate);

    Path key = convertKey(convert);

    assertThat(key).content().contains(sign);
    assertThatNoException().isThrownBy(() -> load("crt", "converted", PASSWORD));
  }

  @Test
  void oneFileFromWindowsMayHoldEverything() throws Exception {
    makeKeyAndCertificate(EC);
    String all = "\uFEFF" + text("crt") + "a note\n" + text("key");
    Files.writeString(directory.resolve("all"), all.replace("\n", "\r\n"));

    assertThat(all).contains("BEGIN EC PARAMETERS");
    assertThatNoException().isThrownBy(() -> load("all", "all", ""));
  }

  @Test
  void aFaultIsNamedAndNothingOfTheFileIsShown() throws Exception {
    makeKeyAndCertificate(EC);
    convertKey("pkcs8 -topk8");
    Files.writeString(directory.resolve("text"), "secret");
    Files.writeString(directory.resolve("cut"), "-----BEGIN secret-----\nsecret\n");
    for (String kind : List.of("CERTIFICATE", "PRIVATE KEY")) {
      Files.writeString(
          directory.resolve(kind),
          "-----BEGIN %1$s-----\nc2VjcmV0\n-----END %1$s-----".formatted(kind));
    }

    assertFault("key", "key", "", "key: holds no certificate in PEM form");
    assertFault("crt", "text", "", "text: holds no private key in PEM form");
    assertFault("crt", "cut", "", "cut: a PEM block is damaged or cut short");
    assertFault("crt", "none", "", "none: no such file");
    assertFault("crt", ".", "", ".: not a regular file");
    assertFault(
        "CERTIFICATE",
        "key",
        "",
        "CERTIFICATE: a certificate is damaged, or of a kind that the JDK lacks");
    assertFault(
        "crt", "PRIVATE KEY", "", "PRIVATE KEY: the private key is damaged, or of an unknown kind");
    assertFault(
        "crt", "converted", "", "converted: the private key is encrypted, and no password is set");
    assertFault(
        "crt", "converted", "guess", "converted: the password does not decrypt the private key");
  }

  @ParameterizedTest
  @CsvSource({"genrsa 2048, genrsa 2048", "genrsa 2048," + EC, EC + "," + EC})
  void anotherKeyIsRefused(String own, String other) throws Exception {
    makeKeyAndCertificate(own);
    openssl(other, "other");

    assertThatThrownBy(() -> load("crt", "other", "")).hasMessageContaining("not the key of");
  }

  private void assertFault(String certificate, String key, String password, String message) {
    assertThatThrownBy(() -> load(certificate, key, password))
        .isInstanceOf(TlsException.class)
        .hasMessage(directory + "/" + message)
        .hasNoCause();
  }

  private TlsContext load(String certificate, String key, String password) throws TlsException {
    return new TlsContext(
        new TlsOptions(
            directory.resolve(certificate),
            directory.resolve(key),
            () -> password.getBytes(UTF_8),
            null,
            null,
            ClientCertificate.NOT_ASKED_FOR,
            "",
            "",
            "",
            false,
            Duration.ZERO,
            0));
  }

  private void makeKeyAndCertificate(String generate) throws Exception {
    openssl(generate, "key");
    openssl("req -x509 -key key -subj /CN=server", "crt");
  }

  private Path convertKey(String convert) throws Exception {
    Files.writeString(directory.resolve("password"), PASSWORD);
    return openssl(convert + " -in key -passout file:password", "converted");
  }

  private String text(String file) throws IOException {
    return Files.readString(directory.resolve(file));
  }

  private Path openssl(String arguments, String output) throws Exception {
    var command =
        new ProcessBuilder(("openssl " + arguments).split(" "))
            .directory(directory.toFile())
            .redirectOutput(directory.resolve(output).toFile())
            .redirectError(directory.resolve("errors").toFile());
    int status;
    try {
      status = command.start().waitFor();
    } catch (IOException missing) {
      return abort("There is no openssl command");
    }
    assertThat(status).as(text("errors")).isZero();
    return directory.resolve(output);
  }
}
