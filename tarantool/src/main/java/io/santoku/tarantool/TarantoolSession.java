package io.santoku.tarantool;

import io.santoku.engine.space.Schema;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.network.Connection;
import io.santoku.network.Guest;
import io.santoku.network.Session;
import io.santoku.tarantool.access.Rights;
import org.jspecify.annotations.Nullable;

/// One connection to the door, and who is on it.
final class TarantoolSession implements Session {
  final Connection connection;
  final Errands errands;
  final Login login;

  /// The statement that its first unanswered request has left to a SQL thread.
  @Nullable DeferredStatement deferred;

  /// Null unless it is a cluster's client, on the node that it has connected to.
  @Nullable Router router;

  /// By how much a packet may pass the limit, for what a router adds to it.
  int spareBytes;

  private final Services services;
  private final Dispatcher dispatcher;
  private final Guest guest;

  /// As of its latest request.
  private @Nullable Rights rights;

  private boolean isStranger = true;

  TarantoolSession(
      Services services, Dispatcher dispatcher, Connection connection, Guest guest, byte[] salt) {
    this.services = services;
    this.dispatcher = dispatcher;
    this.connection = connection;
    this.guest = guest;
    this.errands = new Errands(services, connection);
    this.login = new Login(services, connection, guest, salt);
  }

  @Override
  public int serve(long input, int length) {
    return errands.hasPassedConnectTriggers() ? dispatcher.serve(this, input, length) : 0;
  }

  @Override
  public long queuedBytes() {
    return 0;
  }

  /// A guest that has been granted something need not.
  @Override
  public boolean mustLogIn() {
    return isStranger;
  }

  @Override
  public boolean owesReplies() {
    return !errands.isEmpty() || (router != null && !router.isIdle());
  }

  @Override
  public boolean hasRequestUnderWay() {
    // A router's statement is the work of other stores, and outlasts a change of the home's leader.
    return (deferred != null && router == null) || !errands.isEmpty();
  }

  @Override
  public Guest guest() {
    return guest;
  }

  @Override
  public void close() {
    if (router != null) {
      router.close();
    }
    services.procedures().sessionClosed(login.caller());
    guest.close();
  }

  /// Null unless those that it has are its user's under this schema.
  @Nullable Rights rightsUnder(Schema schema) {
    return rights != null && rights.areFor(schema) && rights.userId() == login.caller().userId()
        ? rights
        : null;
  }

  void setRights(Rights current) {
    rights = current;
    isStranger = current.userId() == SystemSpaces.GUEST && current.areEmpty();
  }
}
