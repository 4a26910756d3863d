package io.santoku.network.user;

/// One user, as its clients hold it: a change applies to their next request. Thread-safe.
public final class User {
  private final String name;
  private volatile Profile profile;
  private volatile boolean unrestricted;
  private volatile boolean removed;

  User(String name, Profile profile) {
    this.name = name;
    this.profile = profile;
    this.unrestricted = allowsEverything(profile);
  }

  public String name() {
    return name;
  }

  public Profile profile() {
    return profile;
  }

  /// Whether no request of its needs checking.
  public boolean isUnrestricted() {
    return unrestricted;
  }

  /// A removed user may do nothing, even if another is given its name.
  public boolean isRemoved() {
    return removed;
  }

  void setProfile(Profile changed) {
    unrestricted = false; // So that it is never true of a profile that restricts.
    profile = changed;
    unrestricted = allowsEverything(changed);
  }

  void remove() {
    setProfile(Profile.closed(false));
    removed = true;
  }

  private static boolean allowsEverything(Profile profile) {
    return profile.selectors().stream().anyMatch(Selector::allowsEverything);
  }
}
