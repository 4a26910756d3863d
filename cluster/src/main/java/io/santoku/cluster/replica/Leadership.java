package io.santoku.cluster.replica;

import com.alipay.sofa.jraft.entity.PeerId;
import org.jspecify.annotations.Nullable;

/// Who leads a group, as one of its replicas knows.
///
/// @param term that of the latest leader, or zero if it has known none since it started
/// @param leader null once that one has stood down or fallen silent
public record Leadership(long term, @Nullable PeerId leader) {
  static final Leadership UNKNOWN = new Leadership(0, null);

  Leadership ended() {
    return new Leadership(term, null);
  }
}
