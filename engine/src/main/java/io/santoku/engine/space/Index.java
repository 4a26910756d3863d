package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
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
  private static final int OPTIONS_FIELD = 4;

  public boolean isPrimary() {
    return id == 0;
  }

  /// Whether it can be [scanned][Scan].
  public boolean isOrdered() {
    return type == IndexType.TREE || type == IndexType.HASH;
  }

  public boolean isMultikey() {
    return parts.stream().anyMatch(part -> part.path().isMultikey());
  }

  /// A tuple's key, as a client would give it. The index is one that has a key for each tuple.
  public byte[] keyOf(byte[] tuple) {
    var key = new MessageWriter();
    var reader = new MessageReader(tuple);
    key.arrayHeader(parts.size());
    for (KeyPart part : parts) {
      if (part.find(reader.moveTo(0), 0)) {
        key.append(reader.readEncoded());
      } else {
        key.nil();
      }
    }
    return key.toByteArray();
  }

  /// Whether its first part says when a tuple is to be [deleted][TupleExpiry].
  public boolean expires() {
    return Boolean.TRUE.equals(options.get("expires"));
  }

  /// Whether the entries of the one would do for the other.
  boolean hasEntriesOf(Index other) {
    return type.method.getClass() == other.type.method.getClass()
        && (other.isUnique || !isUnique)
        && functionId == other.functionId
        // No format vouches for the types of a function's keys.
        && (functionId == 0
            || IntStream.range(0, Math.min(parts.size(), other.parts.size()))
                .allMatch(i -> parts.get(i).takesAllOf(other.parts.get(i))))
        && Objects.equals(options.get("dimension"), other.options.get("dimension"))
        && parts.size() == other.parts.size()
        && IntStream.range(0, parts.size())
            .allMatch(i -> parts.get(i).encodesAs(other.parts.get(i)));
  }

  /// Whether the space, as it is, has no entries that would do for it.
  boolean isNewTo(Space space) {
    Index old = space.findIndex(id);
    return old == null || !hasEntriesOf(old);
  }

  /// What `BITSET` and `RTREE` indexes both demand.
  void requireOnePlainPart(String ifUnique) {
    if (parts.stream().anyMatch(KeyPart::isNullable)) {
      throw ErrorCode.UNSUPPORTED.with(type, "nullable parts");
    } else if (parts.size() != 1) {
      throw refuseDefinition(type + " index key can not be multipart");
    } else if (isUnique) {
      throw refuseDefinition(ifUnique);
    } else if (isMultikey()) {
      throw refuseDefinition(type + " index cannot be multikey");
    } else if (functionId != 0) {
      throw refuseDefinition(type + " index can not use a function");
    }
  }

  /// A reader at the value, for an index with [one plain part][#requireOnePlainPart].
  MessageReader firstPartOf(IndexMethod.Indexed tuple) {
    var reader = new MessageReader(tuple.sources().getFirst());
    parts.getFirst().find(reader, 0);
    return reader;
  }

  BoxException refuseOption(String reason) {
    return ErrorCode.WRONG_INDEX_OPTIONS.with(OPTIONS_FIELD, reason);
  }

  BoxException refuseDefinition(String reason) {
    return ErrorCode.MODIFY_INDEX.with(name, spaceName, reason);
  }

  BoxException refuseFeature(String feature) {
    return ErrorCode.UNSUPPORTED_INDEX_FEATURE.with(name, type, spaceName, "memtx", feature);
  }
}
