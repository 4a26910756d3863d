package io.santoku.console.members;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.santoku.console.api.InfoFields;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// A server without Raft, and what it has to do with Redis's replication.
///
/// @param primary that of `REPLICAOF`
@JsonTypeName("single")
record SingleServerMap(@Nullable RedisPrimary primary, List<RedisReplica> replicas)
    implements MemberMap {
  record RedisPrimary(String address, RedisLinkState link) {}

  /// @param lagBytes null until it has loaded its snapshot
  record RedisReplica(String address, RedisLinkState link, @Nullable Long lagBytes) {}

  enum RedisLinkState {
    UP,
    SYNCING,
    DOWN
  }

  static SingleServerMap of(InfoFields info) {
    long offset = info.number("master_repl_offset");
    return new SingleServerMap(
        info.text("master_host").isEmpty() ? null : primaryOf(info),
        LongStream.range(0, info.number("connected_slaves"))
            .mapToObj(number -> replicaOf(info.parts("slave" + number), offset))
            .toList());
  }

  private static RedisPrimary primaryOf(InfoFields info) {
    String address = info.text("master_host") + ":" + info.text("master_port");
    if (info.text("master_link_status").equals("up")) {
      return new RedisPrimary(address, RedisLinkState.UP);
    }
    boolean isSyncing = info.number("master_sync_in_progress") == 1;
    return new RedisPrimary(address, isSyncing ? RedisLinkState.SYNCING : RedisLinkState.DOWN);
  }

  private static RedisReplica replicaOf(InfoFields replica, long ownOffset) {
    String address = replica.text("ip") + ":" + replica.text("port");
    return replica.text("state").equals("online")
        ? new RedisReplica(
            address, RedisLinkState.UP, Math.max(ownOffset - replica.number("offset"), 0))
        : new RedisReplica(address, RedisLinkState.SYNCING, null);
  }
}
