package io.santoku.console.members;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.santoku.console.api.Commands;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `RAFT STATUS`. Nodes are named by their Raft addresses.
///
/// @param state of this node, which is not among the members until it has joined
/// @param leader one that this node hears from, and that says that it leads
@JsonTypeName("set")
record ReplicaSetMap(
    String self, String state, @Nullable String leader, long term, List<SetMember> members)
    implements MemberMap {
  /// @param address of its Redis port
  record SetMember(
      String node,
      String state,
      boolean isVoter,
      @Nullable String address,
      @Nullable Long term,
      @Nullable Long lagEntries,
      @Nullable Long silentMillis) {}

  static ReplicaSetMap read(Commands node) {
    Entry status = Entry.of(node.run("RAFT", "STATUS"));
    List<Entry> members = status.entries("members");
    String leader = status.text("leader");
    boolean isLed =
        members.stream()
            .anyMatch(
                each -> each.text("node").equals(leader) && each.text("state").equals("leader"));
    return new ReplicaSetMap(
        status.text("node"),
        status.text("state"),
        isLed ? leader : null,
        status.number("term"),
        members.stream().map(member -> memberOf(member, isLed)).toList());
  }

  /// A lag means nothing unless both the member and a leader have lately answered.
  private static SetMember memberOf(Entry member, boolean isLed) {
    boolean isSilent = member.text("state").equals("silent");
    return new SetMember(
        member.text("node"),
        member.text("state"),
        member.isYes("voter"),
        member.optionalText("address"),
        member.optionalNumber("term"),
        isLed && !isSilent ? member.optionalNumber("lag") : null,
        member.optionalNumber("silent-ms"));
  }
}
