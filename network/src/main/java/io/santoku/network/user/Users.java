package io.santoku.network.user;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Who may use the server, through any door. Thread-safe: changes take turns, and readers take no
/// lock.
///
/// Most users are *defined*, by the ACL. A door that stores users with its data has them *kept*
/// here too, with no commands, until the ACL changes one and so makes it its own.
public final class Users {
  public static final String DEFAULT_USER = "default";

  private final User defaultUser = new User(DEFAULT_USER, Profile.OPEN);
  private final Map<String, User> byName = new ConcurrentSkipListMap<>();

  private final Map<String, Profile> kept = new HashMap<>();

  /// None or one.
  private List<PasswordDigest> defaultPassword = List.of();

  public Users() {
    byName.put(DEFAULT_USER, defaultUser);
  }

  /// The user that every client starts as. It cannot be removed.
  public User defaultUser() {
    return defaultUser;
  }

  public @Nullable User find(String name) {
    return byName.get(name);
  }

  /// In the order of their names.
  public synchronized List<User> all() {
    return List.copyOf(byName.values());
  }

  /// Those that a file of users must hold, in the order of their names.
  public synchronized List<User> defined() {
    return byName.values().stream().filter(user -> isDefined(user.name())).toList();
  }

  public synchronized boolean isDefined(String name) {
    User user = byName.get(name);
    return user != null && !user.profile().equals(kept.get(name));
  }

  public synchronized boolean isKept(String name) {
    return kept.containsKey(name);
  }

  /// A copy.
  public synchronized Set<String> keptNames() {
    return new HashSet<>(kept.keySet());
  }

  /// Creates a kept user, or replaces its passwords. A definition of the same name prevails.
  public synchronized void keep(String name, List<PasswordDigest> passwords) {
    Profile profile = Profile.powerless(passwords);
    User defined = isDefined(name) ? byName.get(name) : null;
    kept.put(name, profile);
    put(name, defined == null ? profile : defined.profile());
  }

  /// Removes a kept user. A definition of the same name stays.
  public synchronized void release(String name) {
    if (!isDefined(name)) {
      remove(name);
    }
    kept.remove(name);
  }

  /// Whether nothing has been changed but the [default password][#setDefaultPassword].
  public synchronized boolean areAsAtFirst() {
    return defined().size() == 1
        && defaultUser.profile().equals(Profile.OPEN.withOnly(defaultPassword));
  }

  /// Whether a new client must log in before it is served.
  public boolean requiresLogin() {
    Profile profile = defaultUser.profile();
    return !profile.takesAnyPassword() || !profile.isEnabled();
  }

  /// Returns null if the name is unknown, the password wrong or the user disabled.
  public @Nullable User logIn(String name, byte[] password) {
    PasswordDigest offered = PasswordDigest.of(password); // First, so an unknown name is no faster.
    User user = byName.get(name);
    return user != null && user.profile().accepts(offered) ? user : null;
  }

  /// Replaces the default user's passwords. An empty one means that none is needed.
  public synchronized void setDefaultPassword(byte[] password) {
    defaultPassword = password.length == 0 ? List.of() : List.of(PasswordDigest.of(password));
    defaultUser.setProfile(defaultUser.profile().withOnly(defaultPassword));
  }

  /// Changes or creates a user. The edit is given null for a new one; if it throws, nothing
  /// changes.
  public synchronized void change(String name, Function<@Nullable Profile, Profile> edit) {
    User user = byName.get(name);
    put(name, edit.apply(user == null ? null : user.profile()));
  }

  /// Returns whether there was such a user.
  public synchronized boolean remove(String name) {
    if (name.equals(DEFAULT_USER)) {
      throw new IllegalArgumentException("the default user cannot be removed");
    }
    User user = byName.remove(name);
    if (user != null) {
      user.remove();
    }
    return user != null;
  }

  /// Makes these the only defined users. A default user that is left out, or would take any
  /// password, gets the [default password][#setDefaultPassword]: a file of users never opens a
  /// server by accident.
  public synchronized void replaceAll(Map<String, Profile> profiles) {
    var wanted = new HashMap<>(profiles);
    wanted.putIfAbsent(DEFAULT_USER, Profile.OPEN);
    wanted.replaceAll(this::asAdopted);
    restore(wanted);
  }

  /// The profiles of the defined users, by name.
  public synchronized Map<String, Profile> definitions() {
    return defined().stream().collect(Collectors.toUnmodifiableMap(User::name, User::profile));
  }

  /// Makes the [#definitions] just these, among which is the default user's.
  public synchronized void restore(Map<String, Profile> definitions) {
    var wanted = new HashMap<>(definitions);
    kept.forEach(wanted::putIfAbsent);
    for (String name : byName.keySet()) {
      if (!wanted.containsKey(name)) {
        remove(name);
      }
    }
    wanted.forEach(this::put);
  }

  /// Whether each of these users is just as [#replaceAll] would make it.
  public synchronized boolean include(Map<String, Profile> profiles) {
    return profiles.entrySet().stream()
        .allMatch(given -> {
          User user = byName.get(given.getKey());
          return user != null && user.profile().equals(asAdopted(given.getKey(), given.getValue()));
        });
  }

  private Profile asAdopted(String name, Profile given) {
    return name.equals(DEFAULT_USER) && given.takesAnyPassword()
        ? given.withOnly(defaultPassword)
        : given;
  }

  private void put(String name, Profile given) {
    // A file has only a password's SHA-256, which not every door can use.
    Profile stored = kept.get(name);
    Profile profile = stored == null ? given : given.preferring(stored.passwords());
    User user = byName.get(name);
    if (user == null) {
      byName.put(name, new User(name, profile));
    } else {
      user.setProfile(profile);
    }
  }
}
