package io.santoku.network.tls;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.santoku.network.tls.TlsOptions.ClientCertificate;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/// Makes the TLS engines for new connections. It reads its files once, so a reload is a new
/// context, on which no earlier session can be resumed. Thread-safe.
public final class TlsContext {
  private static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

  /// The longest that TLS 1.3 allows. Beyond it the JDK issues no tickets.
  private static final Duration MAX_TICKET_LIFETIME = Duration.ofDays(7);

  private final Credentials credentials;
  private final SSLParameters parameters;
  private final Duration sessionLifetime;
  private final int maxCachedSessions;

  // Under the lock.
  private SSLContext sessions;
  private long sessionsSinceNanos;

  public TlsContext(TlsOptions options) throws TlsException {
    sessionLifetime = options.sessionLifetime();
    maxCachedSessions = options.maxCachedSessions();
    try {
      credentials = new Credentials(options);
    } catch (GeneralSecurityException e) {
      throw new TlsException("the JDK refuses the key or a certificate: " + e.getClass().getName());
    }
    sessions = forgetSessions();
    parameters = chooseParameters(options, sessions.getDefaultSSLParameters());
  }

  public SSLEngine newEngine() {
    SSLEngine engine = currentSessions().createSSLEngine();
    engine.setUseClientMode(false);
    engine.setSSLParameters(parameters);
    return engine;
  }

  /// For either end of a connection between two servers, on which both must show a certificate.
  public SSLEngine newPeerEngine(boolean isCaller) {
    SSLEngine engine = currentSessions().createSSLEngine();
    engine.setUseClientMode(isCaller);
    engine.setSSLParameters(parameters);
    engine.setNeedClientAuth(true);
    return engine;
  }

  /// Shakes hands as a client. As in Redis, the other side's certificate must come from one of the
  /// authorities, whatever name it bears.
  public Socket connectOver(Socket plain) throws IOException {
    String host = plain.getInetAddress().getHostName();
    var secured =
        (SSLSocket)
            currentSessions().getSocketFactory().createSocket(plain, host, plain.getPort(), true);
    secured.setEnabledProtocols(parameters.getProtocols());
    secured.setEnabledCipherSuites(parameters.getCipherSuites());
    secured.startHandshake();
    return secured;
  }

  /// The JDK issues tickets whatever it is told, and takes them back for an hour past their
  /// lifetime. Only a new context, which has other keys for them, makes sure that they end.
  private synchronized SSLContext currentSessions() {
    if (System.nanoTime() - sessionsSinceNanos >= NANOSECONDS.convert(sessionLifetime)
        || credentials.isTrustOutdated()) {
      sessions = forgetSessions();
    }
    return sessions;
  }

  private synchronized SSLContext forgetSessions() {
    SSLContext fresh;
    try {
      fresh = credentials.newContext();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JDK has no TLS", e);
    }
    fresh.getServerSessionContext().setSessionCacheSize(maxCachedSessions);
    fresh
        .getServerSessionContext()
        .setSessionTimeout(
            Math.clamp(sessionLifetime.toSeconds(), 1, (int) MAX_TICKET_LIFETIME.toSeconds()));
    sessionsSinceNanos = System.nanoTime();
    return fresh;
  }

  private static SSLParameters chooseParameters(TlsOptions options, SSLParameters defaults)
      throws TlsException {
    var protocols = new ArrayList<>(PROTOCOLS);
    protocols.retainAll(List.of(defaults.getProtocols()));
    protocols.retainAll(chooseByName("protocol", options.protocols(), " ", protocols));

    // Only the suites of TLS 1.2 name a key exchange, before the WITH.
    List<String> enabled = List.of(defaults.getCipherSuites());
    List<String> older = enabled.stream().filter(name -> name.contains("_WITH_")).toList();
    List<String> newer =
        enabled.stream().filter(name -> !older.contains(name) && !name.endsWith("_SCSV")).toList();
    var ciphers = new ArrayList<>(chooseByName("cipher suite", options.cipherSuites(), ":", newer));
    ciphers.addAll(
        options.ciphers().isEmpty() ? older : CipherList.choose(options.ciphers(), older));

    var chosen =
        new SSLParameters(ciphers.toArray(String[]::new), protocols.toArray(String[]::new));
    chosen.setUseCipherSuitesOrder(options.prefersServerCiphers());
    if (options.clientCertificate() == ClientCertificate.REQUIRED) {
      chosen.setNeedClientAuth(true);
    } else {
      chosen.setWantClientAuth(options.clientCertificate() == ClientCertificate.OPTIONAL);
    }
    return chosen;
  }

  /// In the order given. No names at all means all that are available.
  private static List<String> chooseByName(
      String kind, String names, String separator, List<String> available) throws TlsException {
    var chosen = new LinkedHashSet<String>();
    for (String name : Stream.of(names.split(separator)).filter(n -> !n.isEmpty()).toList()) {
      chosen.add(
          available.stream()
              .filter(name::equalsIgnoreCase)
              .findFirst()
              .orElseThrow(() ->
                  new TlsException(
                      "the %s '%s' is not among %s"
                          .formatted(kind, name, String.join(", ", available)))));
    }
    return List.copyOf(chosen.isEmpty() ? available : chosen);
  }
}
