package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.FieldType;
import java.util.Map;

/// Checks the format in a row that is being written to `_space`.
final class FormatRows {
  private static final int FIELD_COUNT = 4;
  private static final int FORMAT = 6;

  private FormatRows() {}

  /// `refusal` tells creating a space from altering one.
  static void check(Row space, ErrorCode refusal) {
    int number = 0;
    for (Object field : space.list(FORMAT)) {
      number++;
      String fault = field instanceof Map<?, ?> options ? faultOf(options, number) : "is not map";
      if (!fault.isEmpty()) {
        throw refusal.with(space.text(2), "field " + number + " " + fault);
      }
    }
    if (space.id(FIELD_COUNT) != 0 && space.id(FIELD_COUNT) < number) {
      throw refusal.with(
          space.text(2), "exact_field_count must be either 0 or >= formatted field count");
    }
  }

  private static String faultOf(Map<?, ?> field, int number) {
    if (field.containsKey("is_nullable") && !(field.get("is_nullable") instanceof Boolean)) {
      throw ErrorCode.WRONG_SPACE_FORMAT.with(number, "'is_nullable' must be boolean");
    }
    if (!(field.get("name") instanceof String)) {
      return "name is not specified";
    }
    if (field.get("type") instanceof String type && FieldType.named(type) == null) {
      return "has unknown field type";
    }
    // Tarantool takes "none" to mean nullable, and lets every other action pass.
    if ("none".equals(field.get("nullable_action"))
        && !Boolean.TRUE.equals(field.get("is_nullable"))) {
      return "has conflicting nullability and nullable action properties";
    }
    return "";
  }
}
