package io.santoku.tarantool.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.space.Row;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.network.user.PasswordDigest;
import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Ties the rows of `_user` to the server's one set of [Users], by name.
///
/// A user that was made here has its password in its row, and is [kept][Users#keep] among the
/// server's. A user of the ACL gets a row when it first needs an id, with no password in it. This
/// door never changes what the ACL has defined, or it would be a way to the keys.
public final class Accounts {
  private static final int AUTH = 4;
  private static final int SHA1_BYTES = 20;
  private static final String CHAP_SHA1 = "chap-sha1";
  private static final String SHA256 = "sha256";
  private static final String FROM_ACL = "acl";

  private final Users users;

  Accounts(Users users) {
    this.users = users;
  }

  /// The last field of the row of a user with this password.
  public static Map<String, String> authOf(byte[] password) {
    PasswordDigest digest = PasswordDigest.of(password);
    return Map.of(
        CHAP_SHA1,
        Base64.getEncoder().encodeToString(Objects.requireNonNull(digest.doubleSha1())),
        SHA256,
        digest.sha256Hex());
  }

  /// The server's user of this name, if any.
  public @Nullable User find(String name) {
    return users.find(asBytes(name));
  }

  /// The id of a user, which is given one if only the ACL knows it. For a dynamic transaction.
  public OptionalInt enrol(Spaces spaces, String name) {
    Row account = spaces.row(SystemSpaces.USER, SystemSpaces.BY_NAME, name);
    if (account != null) {
      return ObjectType.ofAccount(account) == ObjectType.USER
          ? OptionalInt.of(account.id(0))
          : OptionalInt.empty();
    }
    if (find(name) == null) {
      return OptionalInt.empty();
    }
    int id = spaces.rows(SystemSpaces.USER, 0).getLast().id(0) + 1;
    byte[] row = Messages.tuple(id, SystemSpaces.ADMIN, name, "user", Map.of(FROM_ACL, true));
    Privileges.unchecked(
        spaces,
        () -> {
          spaces.writer().insert(spaces.schema().space(SystemSpaces.USER), row);
          FirstGrants.writeForUser(spaces, id);
        });
    return OptionalInt.of(id);
  }

  void load(Spaces spaces) {
    Set<String> dropped = users.keptNames();
    for (Row row : spaces.rows(SystemSpaces.USER, 0)) {
      publish(row.text(2), passwordsOf(row));
      dropped.remove(asBytes(row.text(2)));
    }
    dropped.forEach(users::release);
  }

  /// Refuses a change of a row, or else makes the server's users follow it.
  void follow(Spaces spaces, @Nullable Row old, @Nullable Row replacement) {
    Row row = Objects.requireNonNull(replacement == null ? old : replacement);
    String name = row.text(2);
    List<PasswordDigest> before = passwordsOf(old);
    List<PasswordDigest> after = passwordsOf(replacement);
    if (row.id(0) == SystemSpaces.GUEST && row.map(AUTH).containsKey(CHAP_SHA1)) {
      throw ErrorCode.GUEST_USER_PASSWORD.with();
    }
    // The index would refuse it too, but only after the namesake had been disturbed.
    if (old == null && spaces.row(SystemSpaces.USER, SystemSpaces.BY_NAME, name) != null) {
      throw ErrorCode.USER_EXISTS.with(name);
    }
    if (replacement != null && users.isDefined(asBytes(name))) {
      throw old == null
          ? ErrorCode.USER_EXISTS.with(name)
          : ErrorCode.CREATE_USER.with(name, "the ACL defines it, so use ACL SETUSER");
    }
    if (after != null && name.chars().anyMatch(c -> c <= ' ')) {
      throw ErrorCode.CREATE_USER.with(name, "a name must be one word");
    }
    spaces.whenUndone(() -> publish(name, before));
    publish(name, after);
  }

  private void publish(String name, @Nullable List<PasswordDigest> passwords) {
    if (passwords == null) {
      users.release(asBytes(name));
    } else {
      users.keep(asBytes(name), passwords);
    }
  }

  /// Null unless the row is that of a user to keep. `admin` is one once it has a password.
  private static @Nullable List<PasswordDigest> passwordsOf(@Nullable Row account) {
    if (account == null
        || ObjectType.ofAccount(account) != ObjectType.USER
        || account.map(AUTH).containsKey(FROM_ACL)) {
      return null;
    }
    Map<?, ?> auth = account.map(AUTH);
    if (!auth.containsKey(CHAP_SHA1)) {
      return account.id(0) <= SystemSpaces.ADMIN ? null : List.of();
    }
    byte[] doubleSha1;
    try {
      doubleSha1 = Base64.getDecoder().decode(String.valueOf(auth.get(CHAP_SHA1)));
    } catch (IllegalArgumentException _) {
      doubleSha1 = new byte[0];
    }
    if (doubleSha1.length != SHA1_BYTES) {
      throw ErrorCode.CREATE_USER.with(account.text(2), "invalid user password");
    }
    return List.of(PasswordDigest.ofHashes(doubleSha1, String.valueOf(auth.get(SHA256))));
  }

  /// As [Users] has names: a char for each byte.
  private static String asBytes(String name) {
    return new String(name.getBytes(UTF_8), ISO_8859_1);
  }
}
