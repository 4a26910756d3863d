package io.santoku.console.api;

import io.santoku.console.host.ConsoleHost;
import io.santoku.console.host.Vitals;
import io.santoku.console.http.Request;
import io.santoku.network.Door;
import io.santoku.network.Worker;
import io.santoku.network.user.User;
import io.santoku.redis.client.LocalClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// One request to the API, and all that its handler can reach.
public final class Call implements AutoCloseable {
  private static final LocalClient.Limits LIMITS =
      new LocalClient.Limits(Duration.ofSeconds(65), 8 << 20);

  private final ConsoleHost host;
  private final Logins logins;
  private final Request request;
  private final List<Commands> opened = new ArrayList<>();
  private @Nullable User user;

  public Call(ConsoleHost host, Logins logins, Request request) {
    this.host = host;
    this.logins = logins;
    this.request = request;
  }

  /// What it offers is not checked against the caller's rights: that is up to the handler.
  public ConsoleHost host() {
    return host;
  }

  /// It refuses the request if that is not logged in.
  public User user() {
    if (user == null) {
      user = logins.requireUser(request);
    }
    return user;
  }

  /// A new connection, on which the server looks like a single one even in a cluster.
  public Commands data() {
    return connect(doors().data());
  }

  /// Likewise, in a database, which is 0 if none is given.
  public Commands data(@Nullable Integer database) {
    Commands commands = data();
    if (database != null && database != 0) {
      commands.run("SELECT", database);
    }
    return commands;
  }

  /// A new connection, as to this node's Redis port.
  public Commands node() {
    return connect(doors().node());
  }

  /// For a user who may run `INFO`, which shows the same.
  public Vitals vitals() {
    node().run("INFO", "cluster"); // A section that costs nothing.
    return host.vitals();
  }

  @Override
  public void close() {
    opened.forEach(Commands::close);
  }

  Logins logins() {
    return logins;
  }

  Request request() {
    return request;
  }

  private ConsoleHost.Doors doors() {
    ConsoleHost.Doors doors = host.doors();
    if (doors == null) {
      throw new ApiError(503, "LOADING The server is starting");
    }
    return doors;
  }

  private Commands connect(Door door) {
    Worker worker = host.network().worker(ThreadLocalRandom.current().nextInt());
    var commands = new Commands(new LocalClient(door, worker, request.endpoints(), user(), LIMITS));
    opened.add(commands);
    return commands;
  }
}
