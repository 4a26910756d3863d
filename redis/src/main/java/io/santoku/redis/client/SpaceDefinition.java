package io.santoku.redis.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A space as the system views describe it.
///
/// @param fields empty if it has no format
public record SpaceDefinition(
    SpaceSummary summary, List<SpaceField> fields, List<SpaceIndex> indexes) {
  /// What a list of spaces shows.
  ///
  /// @param keyPrefix of a table over keys
  /// @param viewSql the statement that made a view
  public record SpaceSummary(
      long id,
      String name,
      boolean isTemporary,
      @Nullable String keyPrefix,
      @Nullable String viewSql) {}

  public record SpaceField(String name, String type, boolean isNullable) {}

  /// A space's first is its primary key.
  ///
  /// @param parts each a field's name or number, and any path into it
  public record SpaceIndex(String name, String type, boolean isUnique, List<String> parts) {}
}
