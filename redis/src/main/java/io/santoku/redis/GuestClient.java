package io.santoku.redis;

import io.santoku.engine.lock.LockSet;
import io.santoku.engine.memory.Slice;
import io.santoku.network.Guest;
import io.santoku.network.user.User;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Denial;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.command.Pause;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.Request;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Stands for another door's connection as a [Client] that never speaks RESP, which is how `CLIENT`
/// and `ACL` come to cover it.
final class GuestClient implements Guest, Client.Owner {
  private final ServerState server;
  private final Map<String, KnownCommand> commands;
  private final Client client;
  private final Pause pause;

  /// Made when the first request needs checking.
  private @Nullable Request request;

  /// @param commands by their declared names
  GuestClient(ServerState server, Map<String, KnownCommand> commands, Client client) {
    this.server = server;
    this.commands = commands;
    this.client = client;
    this.pause = server.pause();
  }

  @Override
  public Client client() {
    return client;
  }

  @Override
  public boolean mustLogIn() {
    return client.mustLogIn();
  }

  @Override
  public User user() {
    return client.user();
  }

  @Override
  public boolean logIn(String name, byte[] password) {
    User user = server.network().users().logIn(name, password);
    if (user == null) {
      failedToLogIn(name);
      return false;
    }
    become(user);
    return true;
  }

  @Override
  public void become(User user) {
    client.logIn(user);
  }

  @Override
  public void failedToLogIn(String name) {
    log(Denial.ofLogin(name, "AUTH"));
  }

  @Override
  public boolean isUnrestricted() {
    return client.user().isUnrestricted();
  }

  @Override
  public @Nullable String denial(String command, @Nullable Slice key) {
    if (request == null) {
      request = new Request();
    }
    request.clear();
    request.add(0, 0); // The name, which the check does not read.
    if (key != null) {
      request.add(key.address(), key.length());
    }
    KnownCommand known = Objects.requireNonNull(commands.get(command), command);
    Denial denial = server.access().check(client, known, request);
    if (denial == null) {
      return null;
    }
    log(denial);
    return denial.explain(Denial.Context.TOPLEVEL);
  }

  @Override
  public boolean findsServerBusy() {
    return server.scriptWatch().busy() != null;
  }

  @Override
  public boolean isPaused(boolean writes) {
    return pause.holdsBack(writes);
  }

  @Override
  public boolean waitsOutPause(boolean writes) {
    return pause.holdsBack(writes) && pause.detain(client.connection);
  }

  @Override
  public boolean standsBack(LockSet locks) {
    return client.visitor().standsBack(locks);
  }

  @Override
  public void countCommands(int count) {
    client.commandCount += count;
  }

  @Override
  public void close() {
    client.close();
  }

  private void log(Denial denial) {
    client.connection.worker().workspace().counters().increment(denial.reason().counter());
    server.access().log(client, denial, Denial.Context.TOPLEVEL);
  }
}
