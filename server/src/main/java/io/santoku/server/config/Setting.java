package io.santoku.server.config;

import java.util.ArrayList;
import java.util.List;

/// The declaration of one setting. Files, the command line, `CONFIG`, `--help` and the manual's
/// reference all follow from it. Declarations are immutable and [SettingCatalog] has them all;
/// values live in [Settings].
///
/// @param <T> the type of its value
public final class Setting<T> {
  /// What the server does about a value.
  enum Support {
    /// It obeys.
    APPLIED,
    /// It checks and remembers the value, which has no meaning here.
    IGNORED,
    /// The feature is missing, so any value but the default is refused.
    REFUSED,
    /// Like [#REFUSED], but at start-up it warns and keeps the default, so that stock files load.
    WARNED
  }

  /// Whether clients can change it.
  enum Access {
    CHANGEABLE,
    STARTUP_ONLY,
    /// Start-up only, because it would let a client choose where files are written.
    PROTECTED,
    /// A directive of files and the command line, which `CONFIG` does not know.
    HIDDEN
  }

  private final List<String> names;
  private final ValueType<T> type;
  private final String defaultText;
  private final T defaultValue;
  private final Support support;
  private final Access access;
  private final boolean listed;
  private final String summary;

  private Setting(Declaration<T> declaration, Support support, String summary) {
    this.names = List.copyOf(declaration.names);
    this.type = declaration.type;
    this.defaultText = declaration.defaultText;
    this.access = declaration.access;
    this.listed = declaration.listed;
    this.support = support;
    this.summary = summary;
    try {
      this.defaultValue = type.parse(defaultText);
    } catch (BadValueException e) {
      throw new AssertionError("bad default for " + names + ": " + defaultText, e);
    }
  }

  /// Begins a declaration. The default is written as it would be in a file.
  static <T> Declaration<T> declare(String name, ValueType<T> type, String defaultText) {
    return new Declaration<>(name, type, defaultText);
  }

  public String name() {
    return names.getFirst();
  }

  /// The default, as it would be written in a file.
  public String defaultText() {
    return defaultText;
  }

  /// What it does or, if the feature is missing, what is missing. It is plain text, without a last
  /// full stop.
  public String summary() {
    return summary;
  }

  /// The values that it takes, in words.
  public String describeValues() {
    return type.describe();
  }

  /// Whether `CONFIG SET` can change it.
  public boolean isChangeable() {
    return access == Access.CHANGEABLE;
  }

  /// The name, then any aliases.
  List<String> names() {
    return names;
  }

  ValueType<T> type() {
    return type;
  }

  public T defaultValue() {
    return defaultValue;
  }

  Support support() {
    return support;
  }

  Access access() {
    return access;
  }

  boolean isListed() {
    return listed;
  }

  /// Whether the value asks for a feature that is missing.
  boolean lacksSupportFor(T value) {
    return (support == Support.REFUSED || support == Support.WARNED) && !value.equals(defaultValue);
  }

  /// What to tell someone who asked for the missing feature.
  String refusal() {
    return "not supported yet: " + summary;
  }

  @Override
  public String toString() {
    return name();
  }

  /// A declaration under way. Its last step says what the server does about the setting.
  static final class Declaration<T> {
    private final List<String> names = new ArrayList<>(2);
    private final ValueType<T> type;
    private final String defaultText;
    private Access access = Access.CHANGEABLE;
    private boolean listed = true;

    private Declaration(String name, ValueType<T> type, String defaultText) {
      this.names.add(name);
      this.type = type;
      this.defaultText = defaultText;
    }

    Declaration<T> alias(String alias) {
      names.add(alias);
      return this;
    }

    Declaration<T> startupOnly() {
      access = Access.STARTUP_ONLY;
      return this;
    }

    Declaration<T> protectedFromClients() {
      access = Access.PROTECTED;
      return this;
    }

    Declaration<T> hiddenFromClients() {
      access = Access.HIDDEN;
      return this;
    }

    /// `CONFIG GET` shows it only when it is asked for by name.
    Declaration<T> unlisted() {
      listed = false;
      return this;
    }

    Setting<T> applied(String summary) {
      return new Setting<>(this, Support.APPLIED, summary);
    }

    Setting<T> ignored() {
      return new Setting<>(this, Support.IGNORED, "");
    }

    Setting<T> refused(String whatIsMissing) {
      return new Setting<>(this, Support.REFUSED, whatIsMissing);
    }

    Setting<T> warned(String whatIsMissing) {
      return new Setting<>(this, Support.WARNED, whatIsMissing);
    }
  }
}
