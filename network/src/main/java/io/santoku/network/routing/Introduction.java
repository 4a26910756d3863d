package io.santoku.network.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.network.user.User;
import io.santoku.network.user.Users;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// Who a forwarded client is. Its password was checked where it logged in.
///
///     | nameLength: i32, or -1 if the user has been removed | name | details |
///
/// @param details whatever else its protocol needs in order to open a session
@SuppressWarnings("ArrayRecordComponent") // Introductions are never compared.
public record Introduction(User user, byte[] details) {
  private static final int REMOVED = -1;

  public Introduction(User user) {
    this(user, new byte[0]);
  }

  /// Throws an [Undelivered] if this node lacks the user, or has it disabled.
  public static Introduction read(byte[] bytes, Users users) {
    Introduction read = readEvenIfDisabled(bytes, users);
    if (!read.user.profile().isEnabled()) {
      throw refusal();
    }
    return read;
  }

  /// Throws an [Undelivered] if this node lacks the user.
  public static Introduction readEvenIfDisabled(byte[] bytes, Users users) {
    int length = ByteBuffer.wrap(bytes).getInt();
    User user =
        length == REMOVED ? null : users.find(new String(bytes, Integer.BYTES, length, UTF_8));
    if (user == null) {
      throw refusal();
    }
    return new Introduction(user, Arrays.copyOfRange(bytes, Integer.BYTES + length, bytes.length));
  }

  public byte[] toBytes() {
    byte[] name = user.name().getBytes(UTF_8);
    return ByteBuffer.allocate(Integer.BYTES + name.length + details.length)
        .putInt(user.isRemoved() ? REMOVED : name.length)
        .put(name)
        .put(details)
        .array();
  }

  private static Undelivered refusal() {
    return new Undelivered("the user is unknown or disabled on the shard's leader", false);
  }
}
