package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldPath;
import io.santoku.engine.tuple.FieldType;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// All that a space's format and its indexes demand of a tuple, as a tree of the fields they name.
public final class TupleFormat {
  private static final class Node {
    final String label;
    final Map<FieldPath.Step, Node> children = new LinkedHashMap<>();
    FieldType type = FieldType.ANY;
    boolean isNullable = true;
    @Nullable FieldSchema schema;

    boolean isDeclaredNullable;

    Node(String label) {
      this.label = label;
    }

    /// What a path leads through may be left out, but is nil only if the format says that it may
    /// be.
    boolean takesNil() {
      return isNullable && (children.isEmpty() || isDeclaredNullable);
    }

    /// The first field at or under this one that may not be left out.
    @Nullable Node firstRequired() {
      if (!isNullable) {
        return this;
      }
      for (var child : children.entrySet()) {
        Node required =
            child.getKey() instanceof FieldPath.EveryElement
                ? null
                : child.getValue().firstRequired();
        if (required != null) {
          return required;
        }
      }
      return null;
    }
  }

  private final int exactCount;
  private final int definedCount;
  private final Map<String, Integer> numbersByName = new HashMap<>();
  private final List<Node> fields = new ArrayList<>();

  /// Throws if they contradict each other. An `exactCount` of zero allows any number of fields.
  TupleFormat(int exactCount, List<FieldDefinition> definitions, Collection<Index> indexes) {
    this.exactCount = exactCount;
    this.definedCount = definitions.size();
    for (FieldDefinition definition : definitions) {
      if (numbersByName.put(definition.name(), fields.size()) != null) {
        throw ErrorCode.SPACE_FIELD_IS_DUPLICATE.with(definition.name());
      }
      Node node = field(fields.size());
      node.type = definition.type();
      node.isNullable = definition.isNullable();
      node.isDeclaredNullable = definition.isNullable();
      Object schema = definition.options().get("json_schema");
      node.schema =
          schema == null ? null : new FieldSchema(fields.size(), definition.name(), schema);
    }
    for (Index index : indexes) {
      if (index.functionId() == 0) {
        index.parts().forEach(this::demand);
      }
    }
  }

  /// How many fields a tuple must have, or zero for any number.
  public int exactCount() {
    return exactCount;
  }

  /// The number of each named field, from zero.
  public Map<String, Integer> numbersByName() {
    return Collections.unmodifiableMap(numbersByName);
  }

  /// Throws unless the tuple, which is well-formed MessagePack, fits.
  public void check(byte[] tuple) {
    var reader = new MessageReader(tuple);
    if (reader.type() != MessageType.ARRAY) {
      throw ErrorCode.TUPLE_NOT_ARRAY.with();
    }
    int count = reader.readArrayHeader();
    if (exactCount != 0 && count != exactCount) {
      throw ErrorCode.EXACT_FIELD_COUNT.with(count, exactCount);
    }
    Node missing = null;
    for (int i = 0; i < fields.size(); i++) {
      int start = reader.position();
      Node lacking = i < count ? check(fields.get(i), reader) : fields.get(i).firstRequired();
      missing = missing == null ? lacking : missing;
      if (i + 1 < Math.min(count, fields.size())) {
        reader.moveTo(start).skip();
      }
    }
    if (missing != null) {
      throw ErrorCode.FIELD_MISSING.with(missing.label);
    }
  }

  /// Whether every tuple that fits the other format is sure to fit this one.
  boolean acceptsAllOf(TupleFormat other) {
    return (exactCount == 0 || exactCount == other.exactCount)
        && IntStream.range(0, fields.size())
            .allMatch(i ->
                acceptsAllOf(
                    fields.get(i), i < other.fields.size() ? other.fields.get(i) : new Node("")));
  }

  private static boolean acceptsAllOf(Node node, Node other) {
    return node.type.contains(other.type)
        && (node.isNullable || !other.isNullable)
        && (node.takesNil() || !other.takesNil())
        && (node.schema == null || node.schema.isSameAs(other.schema))
        && node.children.entrySet().stream()
            .allMatch(child ->
                acceptsAllOf(
                    child.getValue(), other.children.getOrDefault(child.getKey(), new Node(""))));
  }

  /// Throws for a wrong type. Returns the first field that is missing, which is reported last.
  private static @Nullable Node check(Node node, MessageReader reader) {
    MessageType type = reader.type();
    if (type == MessageType.NIL ? !node.takesNil() : !node.type.accepts(type)) {
      throw ErrorCode.FIELD_TYPE.with(node.label, node.type.label());
    }
    if (node.schema != null && type != MessageType.NIL) {
      node.schema.check(reader);
    }
    if (type == MessageType.NIL || node.children.isEmpty()) {
      return type == MessageType.NIL ? node.firstRequired() : null;
    }
    int start = reader.position();
    Node missing = null;
    for (var child : node.children.entrySet()) {
      Node lacking = checkInside(child.getKey(), child.getValue(), reader.moveTo(start));
      missing = missing == null ? lacking : missing;
    }
    return missing;
  }

  private static @Nullable Node checkInside(FieldPath.Step step, Node child, MessageReader reader) {
    if (!(step instanceof FieldPath.EveryElement)) {
      return FieldPath.follow(reader, step) ? check(child, reader) : child.firstRequired();
    }
    Node missing = null;
    for (int left = reader.readArrayHeader(); left > 0 && missing == null; left--) {
      int start = reader.position();
      missing = check(child, reader);
      reader.moveTo(start).skip();
    }
    return missing;
  }

  private void demand(KeyPart part) {
    Node node = field(part.field());

    for (FieldPath.Step step : part.path().steps()) {
      node = childOf(node, step, part);
    }
    if (node.type.contains(part.type())) {
      node.type = part.type();
    } else if (!part.type().contains(node.type)) {
      boolean isDefined = part.field() < definedCount && part.path().steps().isEmpty();
      throw (isDefined ? ErrorCode.FORMAT_MISMATCH_INDEX_PART : ErrorCode.INDEX_PART_TYPE_MISMATCH)
          .with(node.label, node.type.label(), part.type().label());
    }
    node.isNullable &= part.isNullable();
  }

  private static Node childOf(Node parent, FieldPath.Step step, KeyPart part) {
    FieldType needed = step instanceof FieldPath.Member ? FieldType.MAP : FieldType.ARRAY;
    if (!parent.type.contains(needed)) {
      throw ErrorCode.INDEX_PART_TYPE_MISMATCH.with(
          parent.label, parent.type.label(), needed.label());
    }
    parent.type = needed;
    if (parent.children.keySet().stream()
        .anyMatch(other ->
            other instanceof FieldPath.EveryElement != step instanceof FieldPath.EveryElement)) {
      throw ErrorCode.MULTIKEY_INDEX_MISMATCH.with(parent.label);
    }
    String start = parent.label.startsWith("[") ? parent.label : "[" + (part.field() + 1) + "]";
    return parent.children.computeIfAbsent(
        step,
        _ ->
            new Node(
                start
                    + switch (step) {
                      case FieldPath.Element(int index) -> "[" + (index + 1) + "]";
                      case FieldPath.Member(String name) -> "[\"" + name + "\"]";
                      case FieldPath.EveryElement() -> "[*]";
                    }));
  }

  private Node field(int number) {
    while (fields.size() <= number) {
      fields.add(new Node(Integer.toString(fields.size() + 1)));
    }
    return fields.get(number);
  }
}
