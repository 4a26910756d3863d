package io.santoku.cluster.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The nodes that have one shard, by name.
///
/// @param leader null if none is known
public record Group(List<String> voters, @Nullable String leader) {
  public Group {
    voters = List.copyOf(voters);
  }
}
