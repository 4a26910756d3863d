package io.santoku.server.config;

import java.util.HashMap;
import java.util.Map;

/// A value for every setting: the one put here, or else its default. Not thread-safe.
final class Values {
  private final Map<Setting<?>, Object> given = new HashMap<>();

  @SuppressWarnings("unchecked") // put() pairs each setting with a value of its own type.
  <T> T get(Setting<T> setting) {
    Object value = given.get(setting);
    return value == null ? setting.defaultValue() : (T) value;
  }

  <T> void put(Setting<T> setting, T value) {
    given.put(setting, value);
  }

  /// Applies byte text to the setting's value.
  <T> void amend(Setting<T> setting, String text) throws BadValueException {
    put(setting, setting.type().amend(get(setting), text));
  }

  <T> void amend(Setting<T> setting, Directive line) throws BadValueException {
    put(setting, setting.type().amend(get(setting), line));
  }

  void reset(Setting<?> setting) {
    given.remove(setting);
  }

  <T> String print(Setting<T> setting) {
    return setting.type().print(get(setting));
  }

  /// Whether the setting's value asks for a feature that is missing.
  <T> boolean lacksSupport(Setting<T> setting) {
    return setting.lacksSupportFor(get(setting));
  }

  void replaceWith(Values other) {
    given.clear();
    given.putAll(other.given);
  }

  Values copy() {
    Values copy = new Values();
    copy.replaceWith(this);
    return copy;
  }
}
