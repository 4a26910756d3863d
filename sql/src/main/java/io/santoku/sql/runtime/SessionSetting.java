package io.santoku.sql.runtime;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.value.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// What `SET SESSION` can name, in the order of the names.
public enum SessionSetting {
  ERROR_MARSHALING_ENABLED(false, false),
  SQL_DEFAULT_ENGINE(Text.of("memtx"), false),
  SQL_DEFER_FOREIGN_KEYS(false, true),
  SQL_FULL_COLUMN_NAMES(false, true),
  SQL_FULL_METADATA(false, true),
  SQL_PARSER_DEBUG(false, false),
  SQL_RECURSIVE_TRIGGERS(true, true),
  SQL_REVERSE_UNORDERED_SELECTS(false, false),
  SQL_SELECT_DEBUG(false, false),
  SQL_VDBE_DEBUG(false, false);

  @SuppressWarnings("ImmutableEnumChecker") // Nobody changes a value.
  final Object initial;

  private final boolean canChange;

  SessionSetting(Object initial, boolean canChange) {
    this.initial = initial;
    this.canChange = canChange;
  }

  public static SessionSetting named(String name) {
    for (SessionSetting setting : values()) {
      if (setting.label().equals(name)) {
        return setting;
      }
    }
    throw ErrorCode.NO_SUCH_SESSION_SETTING.with(name);
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// Throws unless the setting can have this value.
  void check(@Nullable Object value) {
    if (!initial.getClass().isInstance(value)) {
      throw ErrorCode.SESSION_SETTING_INVALID_VALUE.with(
          label(), initial instanceof Text ? "string" : "boolean");
    }
    if (canChange || initial.equals(value)) {
      return;
    }
    throw this == SQL_DEFAULT_ENGINE && !Text.of("vinyl").equals(value)
        ? ErrorCode.NO_SUCH_ENGINE.with(String.valueOf(value))
        : ErrorCode.UNSUPPORTED.with("Santoku", label() + " = " + value);
  }
}
