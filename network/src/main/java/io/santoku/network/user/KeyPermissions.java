package io.santoku.network.user;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.KeyPrefix;
import io.santoku.engine.space.KeyAccess;
import io.santoku.network.text.Glob;
import org.jspecify.annotations.Nullable;

/// The keys that a client may reach through tables over keys, by its user's key patterns as they
/// are at each check.
///
/// @param loggedIn null for a client that has not, which is the default user unless a login is
///   required, and then reaches no key
public record KeyPermissions(Users users, @Nullable User loggedIn) implements KeyAccess {
  @Override
  public void checkKeys(KeyPrefix keys, boolean writes) {
    User user = loggedIn != null || users.requiresLogin() ? loggedIn : users.defaultUser();
    if (user == null) {
      throw KeyAccess.denied(keys, writes, "guest");
    } else if (!user.isUnrestricted()
        && user.profile().selectors().stream().noneMatch(each -> allows(each, keys, writes))) {
      throw KeyAccess.denied(keys, writes, user.name());
    }
  }

  private static boolean allows(Selector selector, KeyPrefix keys, boolean writes) {
    return selector.allKeys()
        || selector.keys().stream()
            .anyMatch(pattern ->
                pattern.mayRead()
                    && (pattern.mayWrite() || !writes)
                    && Glob.of(pattern.glob().getBytes(ISO_8859_1))
                        .matchesAllStartingWith(keys.bytes()));
  }
}
