package io.santoku.redis.router;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.network.routing.Introduction;
import io.santoku.network.user.User;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Origin;

/// What a shard must know of a client to run commands for it.
public record StandIn(User user, int version, boolean noTouch, int sqlSettings, String name) {
  /// The name under which forwarders know these sessions.
  public static final String PROTOCOL = "redis";

  private static final int DETAILS = 4;

  static StandIn of(Client client) {
    return new StandIn(
        client.user(),
        client.reply.version(),
        client.noTouch,
        client.sqlSession().changedSettings(),
        client.name);
  }

  /// Makes a new client the one that is introduced, or throws an [Undelivered].
  public static void become(Client standIn, byte[] introduction) {
    // As in Redis, disabling a user does not log its clients out.
    var read = Introduction.readEvenIfDisabled(introduction, standIn.server().network().users());
    String[] details = new String(read.details(), ISO_8859_1).split(" ", DETAILS);
    standIn.origin = Origin.FORWARDED;
    standIn.logIn(read.user());
    standIn.reply.setVersion(Integer.parseInt(details[0]));
    standIn.noTouch = Boolean.parseBoolean(details[1]);
    standIn.sqlSession().setChangedSettings(Integer.parseInt(details[2]));
    standIn.name = details[3];
  }

  byte[] introduction() {
    return new Introduction(
            user, (version + " " + noTouch + " " + sqlSettings + " " + name).getBytes(ISO_8859_1))
        .toBytes();
  }
}
