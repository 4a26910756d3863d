package io.santoku.redis.client;

import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Endpoints;
import io.santoku.network.LocalConnection;
import io.santoku.network.Session;
import io.santoku.network.Worker;
import io.santoku.network.user.User;
import io.santoku.redis.command.Client;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/// A RESP3 client inside the server, which is logged in from the start. Its commands pass every
/// check that a socket's do. For one thread, which may block.
public final class LocalClient implements AutoCloseable {
  /// Bounds all that the client is sent.
  public interface Meter extends LocalConnection.Meter, AnswerReader.Meter {}

  private final LocalConnection connection;
  private final AnswerReader answers;

  /// @param door one that speaks RESP
  /// @param endpoints of whoever the commands are run for, as logs are to show them
  public LocalClient(
      Door door, Worker worker, Endpoints endpoints, User user, Duration lifetime, Meter meter) {
    this.connection =
        new LocalConnection(
            worker, endpoints, opened -> loggedIn(door, opened, user), lifetime, meter);
    this.answers = new AnswerReader(connection, meter);
  }

  /// Sends the commands as one pipeline.
  public List<Answer> ask(List<List<byte[]>> commands) throws IOException {
    connection.send(commands.stream().map(Requests::encode).toList());
    var all = new ArrayList<Answer>();
    while (all.size() < commands.size()) {
      all.add(answers.read());
    }
    return all;
  }

  @Override
  public void close() {
    connection.close();
  }

  private static Session loggedIn(Door door, Connection connection, User user) {
    Session session = door.open(connection);
    Client client = ((Client.Owner) session).client();
    client.logIn(user);
    client.reply.setVersion(3);
    return session;
  }
}
