package io.santoku.cluster.shard;

import io.santoku.cluster.member.MemberOptions;
import io.santoku.cluster.placement.Profile;
import io.santoku.cluster.steer.Policy;
import io.santoku.cluster.transport.NodeTransport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;

/// What a node of a cluster is told. Any thread may call the suppliers, whose answers may change.
///
/// @param directory for its copies of shards
/// @param shardCount zero if its settings name none
/// @param endpoint the host at which this node's clients are told to reach a node
public record ClusterOptions(
    MemberOptions member,
    Path directory,
    int shardCount,
    Supplier<Policy> policy,
    Supplier<Profile> profile,
    Function<Profile, String> endpoint) {
  Duration shardElectionTimeout() {
    return NodeTransport.shardTimeout(member.electionTimeout());
  }

  /// How long a node may go unheard before clients are no longer sent to it.
  Duration silence() {
    return Duration.ofMillis(Math.max(2000, 4 * member.electionTimeout().toMillis()));
  }

  /// How long requests wait for a shard to get a leader.
  Duration electionPatience() {
    return shardElectionTimeout().multipliedBy(3);
  }
}
