package io.santoku.tarantool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.space.Row;
import io.santoku.engine.space.Spaces;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.Messages;
import io.santoku.network.Connection;
import io.santoku.network.Guest;
import io.santoku.network.user.PasswordDigest;
import io.santoku.network.user.Profile;
import io.santoku.network.user.User;
import io.santoku.tarantool.access.Privilege;
import io.santoku.tarantool.access.Privileges;
import io.santoku.tarantool.access.Rights;
import io.santoku.tarantool.app.Caller;
import io.santoku.tarantool.app.Procedures;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Who a connection is, and the AUTH that changes it.
///
/// The password is checked on the event loop. The user's id is then asked of the application's
/// thread, as a user of the ACL may need a row first, and the connection is parked meanwhile.
final class Login {
  private static final String GUEST_NAME = "guest";
  private static final int MAX_NAME_BYTES = 256;

  private final Services services;
  private final Connection connection;
  private final Guest guest;
  private final byte[] salt;
  private final @Nullable ShardGateway shards;

  private Caller caller;
  private String userName = GUEST_NAME;

  /// Null for the guest.
  private @Nullable User user;

  private @Nullable CompletableFuture<Integer> awaitedId;

  Login(Services services, Connection connection, Guest guest, byte[] salt) {
    this.services = services;
    this.connection = connection;
    this.guest = guest;
    this.salt = salt;
    this.shards = services.shards();
    this.caller = new Caller(connection.id(), SystemSpaces.GUEST, connection.endpoints().remote());
  }

  Caller caller() {
    return caller;
  }

  /// For a session that a router has opened for a client, who has logged in there.
  void assume(Identity identity) {
    caller = identity.asCaller(connection.id(), services.network().users());
    User known = caller.user();
    become(
        known,
        known == null ? GUEST_NAME : new String(known.name().getBytes(ISO_8859_1), UTF_8),
        caller.userId());
  }

  /// Whether its user is gone, whose id may since have been given to another.
  boolean isDispossessed(Rights rights) {
    return user != null && (user.isRemoved() || !rights.userName().equals(userName));
  }

  /// Returns false if it has parked the connection, and must be given the request again.
  boolean logIn(Request request) {
    String name = new String(request.text, 0, Math.min(request.text.length, MAX_NAME_BYTES), UTF_8);
    byte[] scramble = scrambleOf(request.tuple);
    if (name.equals(GUEST_NAME)) {
      if (scramble != null && !Arrays.equals(scramble, ChapSha1.scramble(salt, new byte[0]))) {
        throw ErrorCode.PASSWORD_MISMATCH.with(name);
      }
      become(null, name, SystemSpaces.GUEST);
      return true;
    }
    CompletableFuture<Integer> id = awaitedId;
    awaitedId = null;
    User proven = prove(request.text.length > MAX_NAME_BYTES ? name + "..." : name, scramble);
    if (id == null || !id.isDone()) {
      awaitedId = id == null ? askForId(name) : id;
      connection.park(false);
      return false;
    }
    if (id.isCompletedExceptionally()) {
      throw (BoxException) id.exceptionNow();
    }
    become(proven, name, id.resultNow());
    return true;
  }

  private void become(@Nullable User proven, String name, int userId) {
    userName = name;
    user = proven;
    caller = caller.as(userId, user);
    guest.become(proven == null ? services.network().users().defaultUser() : proven);
  }

  private User prove(String name, byte @Nullable [] scramble) {
    User found = services.privileges().accounts().find(name);
    Profile profile = found == null ? Profile.closed(false) : found.profile();
    boolean isProven = profile.takesAnyPassword();
    boolean hasUnusablePassword = false;
    for (PasswordDigest password : profile.passwords()) {
      byte[] doubleSha1 = password.doubleSha1();
      hasUnusablePassword |= doubleSha1 == null;
      isProven |=
          doubleSha1 != null && scramble != null && ChapSha1.proves(scramble, salt, doubleSha1);
    }
    if (found != null && isProven && profile.isEnabled()) {
      return found;
    }
    guest.failedToLogIn(name);
    if (found == null && !name.equals("admin")) {
      throw ErrorCode.NO_SUCH_USER.with(name);
    }
    BoxException mismatch = ErrorCode.PASSWORD_MISMATCH.with(name);
    throw hasUnusablePassword
        ? new BoxException(
            mismatch.code(),
            mismatch.text()
                + ": the server has only its SHA-256, which chap-sha1 cannot use. Give it the"
                + " password itself, as in ACL SETUSER name >password")
        : mismatch;
  }

  /// The work that gives a user's id, as a tuple, if that user may have a session.
  static Function<Spaces, byte[]> enrolment(Privileges privileges, String name) {
    return spaces -> {
      int found =
          privileges
              .accounts()
              .enrol(spaces, name)
              .orElseThrow(() -> ErrorCode.NO_SUCH_USER.with(name));
      privileges.rightsOf(spaces, found).check(Privilege.SESSION);
      return Messages.tuple(found);
    };
  }

  private CompletableFuture<Integer> askForId(String name) {
    var id = new CompletableFuture<Integer>();
    Caller asker = caller;
    services
        .procedures()
        .run(
            asker,
            enrolment(services.privileges(), name),
            new Procedures.Completion() {
              @Override
              public void succeeded(byte[] results, long position) {
                id.complete(Row.of(results).id(0));
                connection.wake();
              }

              @Override
              public void failed(BoxException error, long position) {
                if (shards != null && error.code() == ErrorCode.READONLY.number()) {
                  var _ = shards.enrol(asker, name).whenComplete(this::heardFromLeader);
                } else {
                  heardFromLeader(null, error);
                }
              }

              private void heardFromLeader(byte @Nullable [] results, @Nullable Throwable failure) {
                if (results != null) {
                  succeeded(results, 0);
                } else {
                  id.completeExceptionally(ShardLink.errorOf(failure));
                  connection.wake();
                }
              }
            });
    return id;
  }

  /// The proof is `[method, scramble]`, or empty.
  private static byte @Nullable [] scrambleOf(byte[] proof) {
    var reader = new MessageReader(proof);
    int parts = reader.readArrayHeader();
    if (parts == 0) {
      return null;
    }
    if (parts < 2 || reader.type() != MessageType.STRING) {
      throw ErrorCode.INVALID_MSGPACK.with("authentication request body");
    }
    if (!reader.readString().equals(ChapSha1.NAME)) {
      throw ErrorCode.UNSUPPORTED.with("Santoku", "any way to log in but chap-sha1");
    }
    byte[] scramble = reader.readPayload();
    if (scramble.length != ChapSha1.BYTES) {
      throw ErrorCode.INVALID_MSGPACK.with("invalid scramble size");
    }
    return scramble;
  }
}
