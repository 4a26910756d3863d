package io.santoku.network.tls;

import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;

/// The authorities whose certificates are valid at one moment. OpenSSL checks their dates, but the
/// JDK trusts whatever it is given, so it is given only these.
///
/// @param until when one of the certificates next begins or ends
record Trust(TrustManagerFactory managers, Instant until) {
  static Trust of(List<X509Certificate> authorities, Instant now) throws GeneralSecurityException {
    KeyStore valid = Credentials.emptyStore();
    Instant until = Instant.MAX;
    for (X509Certificate authority : authorities) {
      Instant start = authority.getNotBefore().toInstant();
      Instant end = authority.getNotAfter().toInstant();
      Instant change = now.isBefore(start) ? start : end;
      if (change.isAfter(now) && change.isBefore(until)) {
        until = change;
      }
      if (!now.isBefore(start) && now.isBefore(end)) {
        valid.setCertificateEntry("authority-" + valid.size(), authority);
      }
    }
    var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    managers.init(valid);
    return new Trust(managers, until);
  }
}
