package io.santoku.console.members;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.santoku.console.api.Commands;
import io.santoku.console.api.InfoFields;

/// What a server is part of, as it sees that.
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
sealed interface MemberMap permits SingleServerMap, ReplicaSetMap, ClusterMap {
  static MemberMap read(Commands node) {
    InfoFields info = InfoFields.read(node, "cluster", "replication");
    if (info.number("cluster_enabled") == 1) {
      return ClusterMap.read(node);
    }
    return info.text("raft_state").isEmpty() ? SingleServerMap.of(info) : ReplicaSetMap.read(node);
  }
}
