package io.santoku.engine.space;

import io.santoku.engine.tuple.MessageReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The primary keys that a pipeline's next requests will look for. They are encoded for the
/// prefetch, and kept so that the requests need not encode them again.
final class ForeseenKeys {
  private final List<byte[]> given = new ArrayList<>();
  private final List<byte[]> encoded = new ArrayList<>();
  private @Nullable Index index;
  private boolean areTuples;
  private int next;

  /// Encodes the keys of tuples, or those of clients' keys that are whole. It throws for one that
  /// is wrong.
  List<byte[]> foresee(Index primary, List<byte[]> keysOrTuples, boolean areOfTuples) {
    index = primary;
    areTuples = areOfTuples;
    next = 0;
    given.clear();
    encoded.clear();
    for (byte[] each : keysOrTuples) {
      if (areTuples || new MessageReader(each).readArrayHeader() == primary.parts().size()) {
        encoded.add(areTuples ? Keys.ofTuple(primary, each) : Keys.ofSearch(primary, each));
        given.add(each);
      }
    }
    return encoded;
  }

  /// What [Keys#ofTuple] would give.
  byte[] ofTuple(Index primary, byte[] tuple) {
    byte[] key = areTuples ? take(primary, tuple) : null;
    return key != null ? key : Keys.ofTuple(primary, tuple);
  }

  /// What [Keys#ofSearch] would give, or null unless this is a whole primary key that was foreseen.
  byte @Nullable [] ofSearch(Index searched, byte[] key) {
    return areTuples ? null : take(searched, key);
  }

  @SuppressWarnings("ReferenceEquality") // Neither an index nor a request's bytes ever change.
  private byte @Nullable [] take(Index asked, byte[] bytes) {
    return asked == index && next < given.size() && given.get(next) == bytes
        ? encoded.get(next++)
        : null;
  }
}
