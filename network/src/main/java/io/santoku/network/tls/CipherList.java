package io.santoku.network.tls;

import io.netty.handler.ssl.CipherSuiteConverter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Predicate;

/// OpenSSL's language for choosing the ciphers of TLS 1.2, as in `ECDHE+AESGCM:!AES128`.
///
/// Each word names a cipher or a family, and `+` between families means those that are in both. A
/// word adds its ciphers, unless it starts with `-` to remove them, `!` to remove them for good, or
/// `+` to move them to the end.
///
/// OpenSSL skips a word that it does not know. Here that is an error, since a misspelt ban would
/// leave its ciphers on. A list may only permit, by name, a cipher that the JDK lacks: common lists
/// do, and no client can gain by it.
final class CipherList {
  /// The JDK enables no cipher of these, but careful lists rule them out.
  private static final Set<String> ABSENT_FAMILIES =
      Set.of(
          """
          COMPLEMENTOFALL COMPLEMENTOFDEFAULT MEDIUM LOW EXP EXPORT NULL eNULL aNULL ADH AECDH
          MD5 RC2 RC4 DES 3DES IDEA SEED CAMELLIA CAMELLIA128 CAMELLIA256 ARIA ARIA128 ARIA256
          AESCCM AESCCM8 PSK aPSK kPSK kECDHEPSK kDHEPSK kRSAPSK SRP aSRP kSRP SSLv2\
          """
              .split("\\s"));

  private static final String CIPHER_NAME = "[A-Z0-9]+(-[A-Z0-9]+)+";

  private final List<String> available;
  private final SequencedSet<String> chosen = new LinkedHashSet<>();
  private final Set<String> banned = new HashSet<>();

  private CipherList(List<String> available) {
    this.available = available;
  }

  /// Chooses among ciphers that have their standard names, and returns them best first.
  static List<String> choose(String text, List<String> available) throws TlsException {
    var list = new CipherList(available);
    for (String word : text.split("[:, ]", -1)) {
      if (!word.isEmpty()) {
        list.apply(word);
      }
    }
    if (list.chosen.isEmpty()) {
      throw new TlsException("the list of ciphers leaves none that the JDK enables");
    }
    return List.copyOf(list.chosen);
  }

  private void apply(String word) throws TlsException {
    if (word.equals("@STRENGTH")) {
      var byStrength = new ArrayList<>(chosen);
      byStrength.sort(Comparator.comparing(cipher -> cipher.contains("_AES_128_")));
      byStrength.forEach(chosen::addLast);
      return;
    }
    switch (word.charAt(0)) {
      case '!' -> banned.addAll(matching(word.substring(1)));
      case '-' -> matching(word.substring(1)).forEach(chosen::remove);
      case '+' ->
          chosen.stream()
              .filter(matching(word.substring(1))::contains)
              .toList()
              .forEach(chosen::addLast);
      default -> chosen.addAll(word.matches(CIPHER_NAME) ? named(word) : matching(word));
    }
    chosen.removeAll(banned);
  }

  private List<String> matching(String word) throws TlsException {
    var matches = new ArrayList<>(available);
    for (String name : word.split("\\+", -1)) {
      matches.removeIf(family(name).negate());
    }
    return matches;
  }

  private Predicate<String> family(String name) throws TlsException {
    return switch (name) {
      case "DEFAULT", "ALL", "HIGH" -> _ -> true;
      case "ECDHE", "EECDH", "ECDH", "kECDHE", "kEECDH" -> having("TLS_ECDHE_");
      case "DHE", "EDH", "DH", "kDHE", "kEDH" -> having("TLS_DHE_");
      case "RSA", "kRSA" -> having("TLS_RSA_");
      case "aRSA" -> having("_RSA_");
      case "ECDSA", "aECDSA" -> having("_ECDSA_");
      case "DSS", "aDSS" -> having("_DSS_");
      case "AES" -> having("_AES_");
      case "AES128" -> having("_AES_128_");
      case "AES256" -> having("_AES_256_");
      case "AESGCM" -> having("_GCM_");
      case "CHACHA20" -> having("_CHACHA20_");
      case "CBC" -> having("_CBC_");
      // These name the MAC, which GCM and Poly1305 ciphers do not have.
      case "SHA256", "SHA384" -> having("_CBC_" + name);
      case "SHA", "SHA1" -> CipherList::usesSha1;
      // These name the protocol that a cipher first came with.
      case "TLSv1.2" -> cipher -> !usesSha1(cipher);
      case "TLSv1", "TLSv1.0" -> having("TLS_ECDHE_").and(CipherList::usesSha1);
      case "SSLv3" -> having("TLS_ECDHE_").negate().and(CipherList::usesSha1);
      default -> {
        List<String> named = named(name);
        if (named.isEmpty() && !ABSENT_FAMILIES.contains(name)) {
          throw new TlsException("'" + name + "' is no cipher or family that the JDK enables");
        }
        yield named::contains;
      }
    };
  }

  /// One cipher, or none.
  private List<String> named(String name) {
    return available.stream()
        .filter(cipher ->
            name.equals(cipher) || name.equals(CipherSuiteConverter.toOpenSsl(cipher, false)))
        .toList();
  }

  private static Predicate<String> having(String part) {
    return cipher -> cipher.contains(part);
  }

  private static boolean usesSha1(String cipher) {
    return cipher.endsWith("_SHA");
  }
}
