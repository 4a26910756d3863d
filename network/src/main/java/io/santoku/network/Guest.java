package io.santoku.network;

import io.santoku.engine.lock.LockSet;
import io.santoku.engine.memory.Slice;
import io.santoku.network.user.User;
import org.jspecify.annotations.Nullable;

/// A client of one door, under the controls that operators work through another: permissions,
/// pauses, and listing and killing clients. So no door is a way round them.
///
/// Only the connection's event loop calls it.
public interface Guest extends AutoCloseable {
  /// The door that has the controls.
  interface Registry {
    /// The session must return the result from [Session#guest], and close it.
    Guest register(Connection connection, String protocol, int database);
  }

  boolean mustLogIn();

  User user();

  /// Returns whether it is now that user. A failure is logged.
  boolean logIn(String user, byte[] password);

  /// For a door that checks the password itself.
  void become(User user);

  void failedToLogIn(String user);

  /// Whether [#denial] would be null for anything.
  boolean isUnrestricted();

  /// Why its user may not run a Redis command, such as `get` or `config|get`, on a key; or null. A
  /// denial is logged.
  @Nullable String denial(String command, @Nullable Slice key);

  /// Whether a script has run for so long that other clients are turned away.
  boolean findsServerBusy();

  /// Whether a pause holds such a request back. Any thread may ask.
  boolean isPaused(boolean writes);

  /// Parks the connection if a pause holds such a request back, and returns whether it has.
  boolean waitsOutPause(boolean writes);

  /// Parks the connection if blocked clients must be served first, and returns whether it has. Call
  /// it with these locks held.
  boolean standsBack(LockSet locks);

  void countCommands(int count);

  @Override
  void close();
}
