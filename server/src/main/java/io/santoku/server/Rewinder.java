package io.santoku.server;

import io.santoku.engine.StoreImage;
import io.santoku.redis.command.ScriptWatch;

/// Takes a server that keeps no files back to an earlier state, while its clients stay connected.
/// Thread-safe.
public final class Rewinder {
  private final Server server;
  private final ServerParts parts;
  private final StoreImage image;

  /// Notes the data as it is now.
  public Rewinder(Server server) {
    this.server = server;
    this.parts = server.parts();
    // Or the first SQL would add system spaces that a restore then took away.
    server.openSpaces();
    this.image = new StoreImage(parts.persistence().store());
  }

  /// Puts back the keys, spaces and functions, and forgets scripts, a pause and a delayed flush.
  ///
  /// @throws IllegalStateException if the server has stopped
  public void restoreData() {
    boolean isRunning =
        rewind(() -> {
          parts.redis().state().pause().end();
          parts.memcached().cancelDelayedFlush();
          image.restore();
          parts.redis().forgetCode();
        });
    if (!isRunning) {
      throw new IllegalStateException("The server has been shut down");
    }
  }

  /// Returns an action that puts the settings and the ACL's users back to what they are now.
  public Runnable saveConfiguration() {
    Runnable restoreSettings = parts.settings().savepoint();
    var users = parts.network().users().definitions();
    return () ->
        rewind(() -> {
          // First, as a change of `requirepass` changes the default user.
          restoreSettings.run();
          parts.redis().acl().restore(users);
        });
  }

  /// For after the clock has jumped, so that not even a count includes a key that has expired.
  public void expireDueKeys() {
    server.ifRunning(parts.persistence().store()::expireDueKeys);
  }

  /// A script that never ends would keep the action waiting for ever. Returns whether it was run.
  private boolean rewind(Runnable action) {
    ScriptWatch scripts = parts.redis().state().scriptWatch();
    return server.ifRunning(() -> {
      scripts.setDataExpendable(true);
      try {
        action.run();
      } finally {
        scripts.setDataExpendable(false);
      }
    });
  }
}
