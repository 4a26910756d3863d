package io.santoku.engine.tuple;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What an update operation is aimed at, and the errors that name it.
///
/// @param field from zero, or if negative from the end
/// @param text the name or path, unless a number was given
/// @param steps into the field
/// @param wrongPosition where the path stops making sense, or zero. That is an error only once the
///   operation is applied, so that an UPSERT skips it.
record UpdateTarget(
    char operator,
    int field,
    @Nullable String text,
    List<FieldPath.Step> steps,
    int wrongPosition) {

  static UpdateTarget read(
      MessageReader reader, char operator, int indexBase, Map<String, Integer> numbersByName) {
    if (reader.type() == MessageType.STRING) {
      return named(operator, reader.readString(), numbersByName);
    }
    if (!reader.type().isInteger()) {
      throw ErrorCode.ILLEGAL_PARAMS.with("field id must be a number or a string");
    }
    int number = numbered(operator, -1).readInt(reader);
    if (number >= 0 && number < indexBase) {
      throw ErrorCode.NO_SUCH_FIELD_NO.with(number);
    }
    return numbered(operator, number < 0 ? number : number - indexBase);
  }

  /// With a negative field counted back from `end`.
  UpdateTarget resolved(int end) {
    if (field < -end) {
      throw notFound();
    }
    return field < 0 ? numbered(operator, end + field) : this;
  }

  /// Reads an argument that must fit in 32 bits.
  int readInt(MessageReader reader) {
    MessageType type = reader.type();
    if (type.isInteger()) {
      long value = reader.readInteger();
      if (value == (int) value && (value < 0) == (type == MessageType.NEGATIVE)) {
        return (int) value;
      }
    }
    throw wrongType("an integer");
  }

  long readUnsigned(MessageReader reader) {
    if (reader.type() != MessageType.UNSIGNED) {
      throw wrongType("a positive integer");
    }
    return reader.readInteger();
  }

  byte[] readString(MessageReader reader) {
    if (reader.type() != MessageType.STRING) {
      throw wrongType("a string");
    }
    return reader.readPayload();
  }

  String label() {
    return text != null ? "'" + text + "'" : Long.toString(field < 0 ? field : field + 1L);
  }

  BoxException notFound() {
    return (text == null ? ErrorCode.NO_SUCH_FIELD_NO : ErrorCode.NO_SUCH_FIELD_NAME).with(label());
  }

  BoxException wrongType(String expected) {
    return ErrorCode.UPDATE_ARG_TYPE.with(operator, label(), expected);
  }

  BoxException wrongPath() {
    return refuse("invalid JSON in position " + wrongPosition);
  }

  BoxException refuse(String reason) {
    return ErrorCode.UPDATE_FIELD.with(label(), reason);
  }

  private static UpdateTarget numbered(char operator, int field) {
    return new UpdateTarget(operator, field, null, List.of(), 0);
  }

  /// A field's name comes first, even if it reads as a path.
  private static UpdateTarget named(
      char operator, String text, Map<String, Integer> numbersByName) {
    Integer field = numbersByName.get(text);
    List<FieldPath.Step> steps = List.of();
    try {
      if (field == null && !text.isEmpty()) {
        var parser = new FieldPathParser(text, false);
        field =
            switch (parser.step()) {
              case FieldPath.Element(int index) -> Integer.valueOf(index);
              case FieldPath.Member(String name) -> numbersByName.get(name);
              case FieldPath.EveryElement() -> null;
            };
        steps = field == null ? steps : parser.steps();
      }
    } catch (FieldPath.SyntaxException wrong) {
      if (field == null) {
        throw new UpdateTarget(operator, 0, text, steps, wrong.position).wrongPath();
      }
      return new UpdateTarget(operator, field, text, steps, wrong.position);
    }
    if (field == null) {
      throw ErrorCode.NO_SUCH_FIELD_NAME.with(text);
    }
    return new UpdateTarget(operator, field, text, steps, 0);
  }
}
