package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// The options in a row of `_collation`. What is not chosen is as the locale has it.
///
/// @param choices in upper case
record CollationOptions(Map<Option, String> choices) {
  enum Option {
    FRENCH_COLLATION("ON | OFF"),
    ALTERNATE_HANDLING("NON_IGNORABLE | SHIFTED"),
    CASE_FIRST("OFF | UPPER_FIRST | LOWER_FIRST"),
    CASE_LEVEL("ON | OFF"),
    NORMALIZATION_MODE("ON | OFF"),
    STRENGTH("PRIMARY | SECONDARY | TERTIARY | QUATERNARY | IDENTICAL"),
    NUMERIC_COLLATION("ON | OFF");

    private final String allowed;

    Option(String allowed) {
      this.allowed = allowed;
    }

    private String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /// The number of their field in the row, from zero.
  private static final int FIELD = 5;

  static CollationOptions read(Map<?, ?> given) {
    var choices = new EnumMap<Option, String>(Option.class);
    given.forEach((name, value) -> {
      Option option = named(String.valueOf(name));
      if (!(value instanceof String choice)) {
        throw ErrorCode.WRONG_COLLATION_OPTIONS.with(FIELD, "'" + name + "' must be enum");
      }
      choices.put(option, choice.toUpperCase(Locale.ROOT));
    });
    choices.forEach((option, choice) -> {
      if (!List.of(option.allowed.split(" \\| ", -1)).contains(choice)) {
        throw ErrorCode.CANT_CREATE_COLLATION.with(
            "ICU wrong " + option.label() + " option setting, expected " + option.allowed);
      }
    });
    return new CollationOptions(choices);
  }

  private static Option named(String name) {
    return Arrays.stream(Option.values())
        .filter(option -> option.label().equals(name))
        .findAny()
        .orElseThrow(() ->
            ErrorCode.WRONG_COLLATION_OPTIONS.with(FIELD, "unexpected option '" + name + "'"));
  }
}
