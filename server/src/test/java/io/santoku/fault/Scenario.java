package io.santoku.fault;

import java.io.IOException;

/// A fault. It strikes a set that is at work, and the [Trial] afterwards undoes what is left of it.
enum Scenario {
  KILLED_LEADER(Crashes::killLeader),
  KILLED_MAJORITY(Crashes::killMajority),
  KILLED_ALL(Crashes::killAll),
  PAUSED_FOLLOWERS_THEN_KILLED_LEADER(Crashes::pauseFollowersThenKillLeader),
  RESUMED_OLD_LEADER(Crashes::pauseLeader),
  LEADER_IN_MINORITY(Partitions::isolateLeader),
  FOLLOWERS_IN_MINORITY(Partitions::isolateFollowers),
  UNHEARD_LEADER(Partitions::muteLeader),
  DEAF_LEADER(Partitions::deafenLeader),
  ONE_WAY_LINKS(Partitions::cutLinksAtRandom),
  MEMBERSHIP_CHANGE_IN_PARTITION(Handovers::replaceIsolatedNode),
  DEPOSED_AFTER_CHANGE_AND_SNAPSHOTS(Handovers::deposeAfterChangeAndSnapshots),
  PLANNED_TRANSFER(Handovers::transfer),
  FAILED_TRANSFER(Handovers::transferToPausedNode),
  OVERLOAD(Floods::overload),
  KILLED_SNAPSHOT_RECEIVER(Floods::killSnapshotReceiver),
  KILLED_SNAPSHOT_SENDER(Floods::killSnapshotSender);

  private interface Fault {
    void strike(Trial trial) throws IOException;
  }

  @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
  private final Fault fault;

  Scenario(Fault fault) {
    this.fault = fault;
  }

  void strike(Trial trial) throws IOException {
    fault.strike(trial);
  }
}
