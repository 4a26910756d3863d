package io.santoku.engine.space;

import io.santoku.engine.tuple.FieldType;
import java.util.Map;

/// One field of a space's format.
///
/// @param options all that its row says of it
public record FieldDefinition(String name, FieldType type, boolean isNullable, Map<?, ?> options) {}
