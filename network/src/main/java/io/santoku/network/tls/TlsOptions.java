package io.santoku.network.tls;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What a [TlsContext] is made from. The three lists are in OpenSSL's syntax, and an empty one
/// leaves the choice to the JDK.
///
/// @param certificateFile the server's certificate, then those that certify it
/// @param keyPassword gives no bytes if there is none
/// @param authorityDirectory of certificates under the names that `openssl rehash` gives them
/// @param ciphers for TLS 1.2
/// @param cipherSuites for TLS 1.3
/// @param sessionLifetime how long a session may be resumed; zero for not at all
/// @param maxCachedSessions zero for no limit
public record TlsOptions(
    Path certificateFile,
    Path keyFile,
    Supplier<byte[]> keyPassword,
    @Nullable Path authorityFile,
    @Nullable Path authorityDirectory,
    ClientCertificate clientCertificate,
    String protocols,
    String ciphers,
    String cipherSuites,
    boolean prefersServerCiphers,
    Duration sessionLifetime,
    int maxCachedSessions) {

  /// Whether a client must show a certificate. One that is shown must always be valid.
  public enum ClientCertificate {
    NOT_ASKED_FOR,
    OPTIONAL,
    REQUIRED
  }
}
