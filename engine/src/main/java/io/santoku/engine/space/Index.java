package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/// The definition of an index.
///
/// @param options as they are in `_index`
/// @param functionId of the function that makes its keys, or zero
public record Index(
    int id,
    String name,
    String spaceName,
    IndexType type,
    boolean isUnique,
    List<KeyPart> parts,
    int functionId,
    Map<?, ?> options) {
  public boolean isPrimary() {
    return id == 0;
  }

  public boolean isMultikey() {
    return parts.stream().anyMatch(part -> part.path().isMultikey());
  }

  /// Whether the entries of the one would do for the other.
  boolean hasEntriesOf(Index other) {
    return type.method.getClass() == other.type.method.getClass()
        && (other.isUnique || !isUnique)
        && functionId == other.functionId
        && Objects.equals(options.get("dimension"), other.options.get("dimension"))
        && parts.size() == other.parts.size()
        && IntStream.range(0, parts.size())
            .allMatch(i -> parts.get(i).encodesAs(other.parts.get(i)));
  }

  BoxException refuseDefinition(String reason) {
    return ErrorCode.MODIFY_INDEX.with(name, spaceName, reason);
  }

  BoxException refuseFeature(String feature) {
    return ErrorCode.UNSUPPORTED_INDEX_FEATURE.with(name, type, spaceName, "memtx", feature);
  }
}
