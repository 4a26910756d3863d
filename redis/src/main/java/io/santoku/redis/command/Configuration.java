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

  /// The absolute path of the file that the server was started with, or nothing.
  String fileName();

  /// Makes that file load as the settings and users are now. It waits for the disk.
  void rewrite(UserLines users) throws RefusedException;

  /// The users, in the terms of a configuration file.
  interface UserLines {
    /// The `user` lines that a file needs to define the users as they are now. There are none if
    /// they live in an ACL file, or if no more than `requirepass` has shaped them. Single spaces
    /// part the words, and none is quoted.
    List<String> configurationLines();

    /// Whether a name and rules would, at a start, make a user just as it is now.
    boolean isDefinedAs(List<String> nameAndRules);
  }

  /// A refused change. The message is Redis's error text, without the leading `ERR`.
  final class RefusedException extends Exception {
    private static final long serialVersionUID = 1;

    public RefusedException(String message) {
      super(message);
    }
  }
}
