package io.santoku.network.user;

import java.util.List;

/// How a user logs in and what it may do, at one moment.
///
/// @param isEnabled whether it may log in; those who have already are not affected
/// @param takesAnyPassword if so, it has no passwords
/// @param trustsPayloads only shown: the payloads of all users are checked
/// @param selectors at least one; a request needs one of them to allow all of it
public record Profile(
    boolean isEnabled,
    boolean takesAnyPassword,
    List<PasswordDigest> passwords,
    boolean trustsPayloads,
    List<Selector> selectors) {

  /// The default user's, until someone changes it.
  public static final Profile OPEN =
      new Profile(true, true, List.of(), false, List.of(Selector.EVERYTHING));

  public Profile {
    passwords = List.copyOf(passwords);
    selectors = List.copyOf(selectors);
  }

  /// A new user's: it cannot log in, or run any command.
  public static Profile closed(boolean allChannels) {
    return new Profile(
        false, false, List.of(), false, List.of(Selector.noCommandsOrKeys(allChannels)));
  }

  /// It can log in if it has a password, and can run no command.
  static Profile powerless(List<PasswordDigest> passwords) {
    return new Profile(true, false, passwords, false, List.of(Selector.noCommandsOrKeys(false)));
  }

  /// With each password in the form given here, if it is among these.
  public Profile preferring(List<PasswordDigest> fuller) {
    List<PasswordDigest> merged =
        passwords.stream()
            .map(own -> fuller.stream().filter(own::equals).findAny().orElse(own))
            .toList();
    return new Profile(isEnabled, takesAnyPassword, merged, trustsPayloads, selectors);
  }

  /// With no passwords, any will do.
  Profile withOnly(List<PasswordDigest> replacements) {
    return new Profile(isEnabled, replacements.isEmpty(), replacements, trustsPayloads, selectors);
  }

  /// Tries every password, so that its time does not tell which one matched.
  boolean accepts(PasswordDigest offered) {
    boolean matches = takesAnyPassword;
    for (PasswordDigest password : passwords) {
      matches |= password.matches(offered);
    }
    return matches && isEnabled;
  }
}
