package io.santoku.cluster.gossip;

import io.santoku.cluster.member.Fields;
import io.santoku.cluster.placement.Profile;
import java.util.List;
import java.util.Map;

/// What a node tells the home's leader, several times a second.
///
/// @param clusterId of the cluster that its directory belongs to, or empty
/// @param epoch of the latest placement that it knows
/// @param settledEpoch of the latest that it has carried out; zero until it has loaded its copies
/// @param isReady whether it is fit to be given a copy, or the lead
/// @param running the number of each copy that runs, by shard
/// @param lost likewise, of those that the placement gives it but that will never run again
/// @param leads those that are its own at present
public record Beat(
    String name,
    String id,
    String clusterId,
    Profile profile,
    int epoch,
    int settledEpoch,
    boolean isReady,
    Map<Integer, Integer> running,
    Map<Integer, Integer> lost,
    List<Lead> leads)
    implements Fields.Compound {
  public static Beat read(Fields in) {
    return new Beat(
        in.text(),
        in.text(),
        in.text(),
        Profile.read(in),
        in.integer(),
        in.integer(),
        in.flag(),
        readNumbers(in),
        readNumbers(in),
        in.list(Lead::read));
  }

  @Override
  public Object[] fields() {
    return new Object[] {
      name, id, clusterId, profile, epoch, settledEpoch, isReady, running, lost, leads
    };
  }

  private static Map<Integer, Integer> readNumbers(Fields in) {
    return in.map(Fields::integer, Fields::integer);
  }
}
