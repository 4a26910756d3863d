package io.santoku.cluster.forward;

import io.santoku.engine.effect.Journal;
import io.santoku.network.Connection;
import java.util.concurrent.atomic.AtomicBoolean;

/// Keeps one client's requests back until its node has caught up with the home's log, once. Until
/// then the node lets clients in by users that may have been replaced, and a shard's leader takes
/// its word. Catching up disconnects such clients.
final class Vetting {
  private final Connection client;
  private final AtomicBoolean nodeHasCaughtUp;
  private boolean hasPassed;
  private boolean isAsking;

  /// The client is at the home store.
  Vetting(Connection client, AtomicBoolean nodeHasCaughtUp) {
    this.client = client;
    this.nodeHasCaughtUp = nodeHasCaughtUp;
    this.hasPassed = nodeHasCaughtUp.get() || !client.store().isReplicated();
  }

  /// If not, ask again soon.
  boolean hasPassed() {
    Journal home = client.store().journal();
    if (!hasPassed && !isAsking && home != null) {
      isAsking = true;
      home.whenCurrent(isCurrent -> {
        nodeHasCaughtUp.compareAndSet(false, isCurrent);
        // On the client's loop, where it follows any disconnection.
        var _ = client.schedule(() -> heard(isCurrent), 0);
      });
    }
    return hasPassed;
  }

  private void heard(boolean isCurrent) {
    isAsking = false;
    hasPassed = isCurrent;
  }
}
