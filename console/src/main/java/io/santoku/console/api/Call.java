package io.santoku.console.api;

import io.santoku.console.host.ConsoleHost;
import io.santoku.console.host.Vitals;
import io.santoku.console.http.MemoryBudget;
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
  private static final Duration CONNECTION_LIFETIME = Duration.ofSeconds(65);

  /// At worst each char is a token, with a string of its own.
  private static final int BYTES_PER_PARSED_CHAR = 80;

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

  /// It refuses the request unless there is memory to split the text into tokens.
  public void prepareToParse(String text) {
    try {
      request.memory().take((long) BYTES_PER_PARSED_CHAR * text.length());
    } catch (MemoryBudget.Shortage shortage) {
      int status = shortage.isPassing() ? 503 : ApiError.TOO_LARGE;
      throw new ApiError(status, shortage.getMessage() + ". Nothing has run");
    }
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
    var meter = new ReplyMeter(request.memory());
    var client =
        new LocalClient(door, worker, request.endpoints(), user(), CONNECTION_LIFETIME, meter);
    var commands = new Commands(client, meter);
    opened.add(commands);
    return commands;
  }
}
