package io.santoku.redis.rdb;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The kind of RDB file that is wanted.
///
/// @param newestVersion whose forms may be used
/// @param isExact whether the file is to have that version even if an older one could hold it
public record RdbTarget(int newestVersion, boolean isExact, boolean hasKeys, boolean hasLibraries) {
  /// Everything, in the oldest version that holds it.
  public static RdbTarget oldest(boolean isForValkey) {
    return new RdbTarget(
        isForValkey ? RdbVersions.VALKEY : RdbVersions.NEWEST_REDIS, false, true, true);
  }

  /// Null unless that version can be written.
  public static @Nullable RdbTarget exactly(int version) {
    return version >= RdbVersions.FIRST_WITH_DUMP && RdbVersions.isKnown(version)
        ? new RdbTarget(version, true, true, true)
        : null;
  }

  public RdbTarget holding(boolean keys, boolean libraries) {
    return new RdbTarget(newestVersion, isExact, keys, libraries);
  }

  /// The nearest form that this has to that of a whole value, or null if it has none.
  @Nullable RdbType formFor(RdbType whole) {
    List<RdbType> forms =
        switch (whole) {
          case HASH_DEADLINES -> List.of(RdbType.HASH_DEADLINES_VALKEY, whole, RdbType.HASH);
          case STREAM_3 -> List.of(whole, RdbType.STREAM_2, RdbType.STREAM);
          default -> List.of(whole);
        };
    return forms.stream().filter(form -> form.version() <= newestVersion).findFirst().orElse(null);
  }
}
