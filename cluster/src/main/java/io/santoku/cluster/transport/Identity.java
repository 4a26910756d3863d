package io.santoku.cluster.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.network.tls.TlsContext;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/// How this node shows others who it is. Thread-safe.
final class Identity {
  private static final String ALGORITHM = "HmacSHA256";

  final String address;
  volatile @Nullable TlsContext tls;

  private final SecretKeySpec secret;

  Identity(String address, String secret, @Nullable TlsContext tls) {
    if (secret.isEmpty()) {
      throw new IllegalArgumentException("raft-secret must not be empty");
    }
    this.address = address;
    this.secret = new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM);
    this.tls = tls;
  }

  Mac newMac() throws GeneralSecurityException {
    Mac mac = Mac.getInstance(ALGORITHM);
    mac.init(secret);
    return mac;
  }
}
