package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.PathTypes.optionalFile;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.SettingCatalog.DIR;
import static io.santoku.server.config.WordTypes.oneOf;
import static io.santoku.server.config.WordTypes.text;
import static io.santoku.server.config.WordTypes.yesOrNo;

import io.santoku.network.tls.TlsException;
import io.santoku.network.tls.TlsOptions;
import io.santoku.network.tls.TlsOptions.ClientCertificate;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The settings of the TLS ports. While those are off, the others are only remembered.
public final class TlsSettings {
  /// What OpenSSL makes of a timeout of zero.
  private static final Duration FALLBACK_SESSION_LIFETIME = Duration.ofHours(2);

  public static final Setting<Integer> TLS_PORT =
      declare("tls-port", integer(0, 65_535), "0")
          .startupOnly()
          .applied("TCP port for Redis clients that use TLS; 0 turns it off");

  private static final Setting<Optional<Path>> CERT_FILE =
      declare("tls-cert-file", optionalFile(), "")
          .applied("PEM file of the server's certificate, then its chain");

  private static final Setting<Optional<Path>> KEY_FILE =
      declare("tls-key-file", optionalFile(), "").applied("PEM file of the server's private key");

  private static final Setting<Password> KEY_FILE_PASS =
      declare("tls-key-file-pass", Password.TYPE, "")
          .applied("Password of an encrypted key. It is never logged");

  private static final Setting<Optional<Path>> CA_CERT_FILE =
      declare("tls-ca-cert-file", optionalFile(), "")
          .applied("PEM file of the authorities that may certify clients");

  private static final Setting<Optional<Path>> CA_CERT_DIR =
      declare("tls-ca-cert-dir", optionalFile(), "")
          .applied("Directory of such authorities, prepared with openssl rehash");

  private static final Setting<String> AUTH_CLIENTS =
      declare("tls-auth-clients", oneOf("no", "yes", "optional"), "yes")
          .applied("Whether clients need a certificate");

  private static final Setting<String> PROTOCOLS =
      declare("tls-protocols", text(), "")
          .applied("TLSv1.2, TLSv1.3, or by default \"TLSv1.2 TLSv1.3\"");

  private static final Setting<String> CIPHERS =
      declare("tls-ciphers", text(), "").applied("Ciphers for TLS 1.2, in OpenSSL's syntax");

  private static final Setting<String> CIPHERSUITES =
      declare("tls-ciphersuites", text(), "")
          .applied("Cipher suites for TLS 1.3, joined by colons");

  private static final Setting<Boolean> PREFER_SERVER_CIPHERS =
      declare("tls-prefer-server-ciphers", yesOrNo(), "no")
          .applied("Choose a cipher by the server's order, not the client's");

  private static final Setting<Boolean> SESSION_CACHING =
      declare("tls-session-caching", yesOrNo(), "yes")
          .applied("Let clients resume sessions, from the cache or by ticket");

  private static final Setting<Integer> SESSION_CACHE_SIZE =
      declare("tls-session-cache-size", integer(0, Integer.MAX_VALUE), "20480")
          .applied("Most sessions kept for resuming; 0 is no limit");

  private static final Setting<Integer> SESSION_CACHE_TIMEOUT =
      declare("tls-session-cache-timeout", integer(0, Integer.MAX_VALUE), "300")
          .applied("All sessions and tickets are forgotten every this many seconds; 0 means 7200");

  public static final List<Setting<?>> ALL =
      List.of(
          TLS_PORT,
          CERT_FILE,
          KEY_FILE,
          KEY_FILE_PASS,
          CA_CERT_FILE,
          CA_CERT_DIR,
          AUTH_CLIENTS,
          PROTOCOLS,
          CIPHERS,
          CIPHERSUITES,
          PREFER_SERVER_CIPHERS,
          SESSION_CACHING,
          SESSION_CACHE_SIZE,
          SESSION_CACHE_TIMEOUT);

  /// Puts options in force, or throws and changes nothing.
  public interface Loader {
    void load(TlsOptions options) throws TlsException;
  }

  private TlsSettings() {}

  /// Loads the options now, and whenever `CONFIG SET` names one of them, even with the value that
  /// it has: that is how renewed files are taken up.
  public static void follow(Settings settings, Loader loader) throws TlsException {
    loader.load(read(settings));
    followChanges(settings, loader);
  }

  public static void followChanges(Settings settings, Loader loader) {
    settings.addReloader(
        new Settings.Reloader(
            ALL,
            "Unable to update TLS configuration. Check server logs.",
            draft -> loader.load(read(draft))));
  }

  public static TlsOptions read(Settings settings) throws TlsException {
    return read(settings.snapshot());
  }

  /// For a link to a primary, which is shown the server's own certificate.
  public static TlsOptions forReplication(Settings settings) throws TlsException {
    Values values = settings.snapshot();
    if (locate(values, CERT_FILE) == null
        || locate(values, KEY_FILE) == null
        || (locate(values, CA_CERT_FILE) == null && locate(values, CA_CERT_DIR) == null)) {
      throw new TlsException(
          "tls-replication needs tls-cert-file, tls-key-file, and tls-ca-cert-file or tls-ca-cert-dir");
    }
    return read(values);
  }

  private static TlsOptions read(Values values) throws TlsException {
    Path certificate = locate(values, CERT_FILE);
    Path key = locate(values, KEY_FILE);
    if (certificate == null || key == null) {
      throw new TlsException("tls-port needs both tls-cert-file and tls-key-file");
    }
    ClientCertificate clientCertificate =
        switch (values.get(AUTH_CLIENTS)) {
          case "no" -> ClientCertificate.NOT_ASKED_FOR;
          case "optional" -> ClientCertificate.OPTIONAL;
          default -> ClientCertificate.REQUIRED;
        };
    Path authorityFile = locate(values, CA_CERT_FILE);
    Path authorityDirectory = locate(values, CA_CERT_DIR);
    if (clientCertificate != ClientCertificate.NOT_ASKED_FOR
        && authorityFile == null
        && authorityDirectory == null) {
      throw new TlsException(
          "tls-auth-clients must be no, unless there is a tls-ca-cert-file or tls-ca-cert-dir");
    }
    return new TlsOptions(
        certificate,
        key,
        values.get(KEY_FILE_PASS)::bytes,
        authorityFile,
        authorityDirectory,
        clientCertificate,
        values.get(PROTOCOLS),
        values.get(CIPHERS),
        values.get(CIPHERSUITES),
        values.get(PREFER_SERVER_CIPHERS),
        sessionLifetime(values),
        values.get(SESSION_CACHE_SIZE));
  }

  private static Duration sessionLifetime(Values values) {
    if (!values.get(SESSION_CACHING)) {
      return Duration.ZERO;
    }
    int seconds = values.get(SESSION_CACHE_TIMEOUT);
    return seconds == 0 ? FALLBACK_SESSION_LIFETIME : Duration.ofSeconds(seconds);
  }

  private static @Nullable Path locate(Values values, Setting<Optional<Path>> file) {
    return values.get(file).map(values.get(DIR)::resolve).orElse(null);
  }
}
