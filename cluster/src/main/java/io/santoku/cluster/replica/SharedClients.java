package io.santoku.cluster.replica;

import io.santoku.engine.Store;
import io.santoku.network.Connection;
import io.santoku.network.Network;

/// The connections of a node that has many groups. When one of those changes its leader, only
/// clients with something in doubt there are disconnected.
public record SharedClients(Network network, Store store) implements Clients {
  @Override
  public void disconnect() {
    network.disconnect(connection -> connection.awaitsOutcomeFrom(store));
    // One that is blocked on a key must hear that it has moved.
    network.connections().stream()
        .filter(connection -> store.equals(connection.store()))
        .forEach(Connection::wake);
  }

  @Override
  public void catchUp() {
    network.catchUp();
  }

  @Override
  public boolean areAtWork() {
    return network.hasConnection(connection -> connection.isAtWorkOn(store));
  }
}
