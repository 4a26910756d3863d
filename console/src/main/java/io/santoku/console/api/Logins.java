package io.santoku.console.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.console.host.ConsoleHost;
import io.santoku.console.http.Request;
import io.santoku.network.user.Profile;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Tells which of the server's users a request is from. Thread-safe.
///
/// A login is a token in the `Authorization` header, and not a cookie, which a browser would also
/// send for other sites, and to every other port of the same host.
public final class Logins {
  private static final Duration LIFETIME = Duration.ofHours(12);
  private static final int MAX_TOKENS_PER_USER = 64;
  private static final int TOKEN_BYTES = 32;
  private static final String BEARER = "Bearer ";
  private static final String BASIC = "Basic ";

  /// @param profile the user's when it logged in
  private record Login(User user, Profile profile, Instant end) {
    boolean hasEnded(Instant now) {
      Profile current = user.profile();
      return !now.isBefore(end)
          || !current.isEnabled()
          || current.takesAnyPassword() != profile.takesAnyPassword()
          || !current.passwords().containsAll(profile.passwords());
    }
  }

  private final ConsoleHost host;
  private final Users users;
  private final InstantSource clock;
  private final SecureRandom random = new SecureRandom();

  /// Oldest first.
  private final Map<String, Login> byToken = new LinkedHashMap<>();

  public Logins(ConsoleHost host, InstantSource clock) {
    this.host = host;
    this.users = host.network().users();
    this.clock = clock;
  }

  /// Without credentials it is the default user, if that needs no password.
  User requireUser(Request request) {
    String token = credentials(request, BEARER);
    String basic = credentials(request, BASIC);
    if (token != null) {
      return holderOf(token);
    } else if (basic != null) {
      return checkBasic(request, basic);
    } else if (request.header("authorization") != null || users.requiresLogin()) {
      throw ApiError.notLoggedIn("Log in first");
    }
    return users.defaultUser();
  }

  /// Returns a new token.
  String logIn(Request request, byte[] name, byte[] password) {
    User user = check(request, new String(name, ISO_8859_1), password);
    var secret = new byte[TOKEN_BYTES];
    random.nextBytes(secret);
    String token = Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
    add(token, new Login(user, user.profile(), clock.instant().plus(LIFETIME)));
    return token;
  }

  synchronized void logOut(Request request) {
    byToken.remove(credentials(request, BEARER));
  }

  private synchronized void add(String token, Login login) {
    Instant now = clock.instant();
    byToken.values().removeIf(other -> other.hasEnded(now));
    List<String> own =
        byToken.entrySet().stream()
            .filter(entry -> entry.getValue().user().equals(login.user()))
            .map(Map.Entry::getKey)
            .toList();
    if (own.size() == MAX_TOKENS_PER_USER) {
      byToken.remove(own.getFirst());
    }
    byToken.put(token, login);
  }

  private synchronized User holderOf(String token) {
    Login login = byToken.get(token);
    if (login == null || login.hasEnded(clock.instant())) {
      byToken.remove(token);
      throw ApiError.notLoggedIn("The login has ended");
    }
    return login.user();
  }

  private User checkBasic(Request request, String encoded) {
    String[] parts;
    try {
      parts = new String(Base64.getDecoder().decode(encoded), ISO_8859_1).split(":", 2);
    } catch (IllegalArgumentException _) {
      throw ApiError.notLoggedIn("The credentials are not in base64");
    }
    return check(
        request, parts[0], parts.length == 2 ? parts[1].getBytes(ISO_8859_1) : new byte[0]);
  }

  private User check(Request request, String name, byte[] password) {
    User user = users.logIn(name, password);
    if (user == null) {
      host.noteFailedLogin(request.endpoints(), name);
      throw ApiError.notLoggedIn("The name or the password is wrong, or the user is disabled");
    }
    return user;
  }

  private static @Nullable String credentials(Request request, String scheme) {
    String header = request.header("authorization");
    return header != null && header.regionMatches(true, 0, scheme, 0, scheme.length())
        ? header.substring(scheme.length()).strip()
        : null;
  }
}
