package io.santoku.redis.command;

import java.util.List;
import java.util.Map;

/// The server's settings, as `CONFIG` sees them. Any thread may call it.
///
/// In names, values and messages each char stands for one byte (ISO-8859-1), as on the wire.
public interface Configuration {
  /// Every setting's current value as Redis prints it, by lower-case name, aliases included.
  Map<String, String> values();

  /// Whether a pattern may match the setting. Otherwise it must be asked for by name.
  boolean isListed(String name);

  /// Applies all of the changes, given as name and value, or none of them.
  void set(List<Map.Entry<String, String>> changes) throws RefusedException;

  /// A refused change. The message is Redis's error text, without the leading `ERR`.
  final class RefusedException extends Exception {
    private static final long serialVersionUID = 1;

    public RefusedException(String message) {
      super(message);
    }
  }
}
