package io.santoku.engine.space;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageType;
import io.santoku.engine.tuple.Messages;
import java.util.Base64;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;

/// MessagePack as a [FieldSchema] sees it. A UUID is its text, binary data is Base64, and an
/// integer key is its digits. What JSON has no place for throws [IllegalArgumentException].
final class JsonValues {
  private static final int MAX_DEPTH = 64;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private JsonValues() {}

  static JsonNode parse(String text) {
    var limits = StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build();
    return new JsonMapper(JsonFactory.builder().streamReadConstraints(limits).build())
        .readTree(text);
  }

  static JsonNode read(MessageReader reader) {
    return read(reader, 0);
  }

  private static JsonNode read(MessageReader reader, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("it is nested more than " + MAX_DEPTH + " deep");
    }
    return switch (reader.type()) {
      case NIL -> {
        reader.skip();
        yield NODES.nullNode();
      }
      case BOOLEAN -> NODES.booleanNode(reader.readBoolean());
      case NEGATIVE -> integer(reader.readInteger());
      case UNSIGNED -> {
        long bits = reader.readInteger();
        yield bits < 0 ? NODES.numberNode(Messages.unsigned(bits)) : integer(bits);
      }
      case FLOAT, DOUBLE -> floating(reader.readFloating());
      case DECIMAL -> NODES.numberNode(reader.readDecimal());
      case STRING -> NODES.stringNode(reader.readString());
      case UUID -> NODES.stringNode(reader.readUuid().toString());
      case BINARY -> NODES.stringNode(Base64.getEncoder().encodeToString(reader.readPayload()));
      case EXTENSION -> throw new IllegalArgumentException("JSON has no MessagePack extensions");
      case ARRAY -> {
        var array = NODES.arrayNode();
        for (int left = reader.readArrayHeader(); left > 0; left--) {
          array.add(read(reader, depth + 1));
        }
        yield array;
      }
      case MAP -> {
        var object = NODES.objectNode();
        for (int left = reader.readMapHeader(); left > 0; left--) {
          String key = readKey(reader);
          // Only one of the two values would be checked.
          if (object.replace(key, read(reader, depth + 1)) != null) {
            throw new IllegalArgumentException("a map has the key '" + key + "' twice");
          }
        }
        yield object;
      }
    };
  }

  private static String readKey(MessageReader reader) {
    if (reader.type() != MessageType.STRING && !reader.type().isInteger()) {
      throw new IllegalArgumentException("a map's keys must be strings or integers");
    }
    return String.valueOf(Messages.read(reader));
  }

  /// Of the class that the parser would choose, since nodes of two classes are never equal.
  private static JsonNode integer(long value) {
    return value == (int) value ? NODES.numberNode((int) value) : NODES.numberNode(value);
  }

  private static JsonNode floating(double value) {
    if (!Double.isFinite(value)) {
      throw new IllegalArgumentException("JSON has no number " + value);
    }
    return NODES.numberNode(value);
  }
}
