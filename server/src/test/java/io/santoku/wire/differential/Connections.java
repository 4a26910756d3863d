package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// The connections of one sequence to one server.
final class Connections implements AutoCloseable {
  /// A connection that takes no part in the sequence, and so is never inside a transaction.
  static final int INSPECTOR = Sequences.MAX_CONNECTIONS;

  private static final int LISTENER = INSPECTOR + 1;

  private List<RespClient> clients;

  /// Empties the server, and undoes the settings of the sequence before.
  Connections(int port) {
    clients = connect(port);
    assertThat(
            clients
                .get(INSPECTOR)
                .pipeline(
                    List.of(
                        List.of("FLUSHALL"),
                        PackingLimits.usual().words(),
                        List.of("CONFIG", "SET", "notify-keyspace-events", ""))))
        .containsOnly(Resp.OK);
  }

  void reconnect(int port) {
    close();
    clients = connect(port);
  }

  /// Sends one connection's steps in one write, and returns their replies.
  List<Resp> exchange(List<Step> batch) {
    RespClient client = clients.get(batch.getFirst().connection());
    List<Resp> replies =
        client.pipeline(batch.stream().map(step -> step.command().words()).toList());
    if (batch.size() > 1) {
      return replies;
    }
    Resp reply = replies.getFirst();
    for (CommandFamily family : Families.ALL) {
      reply = family.followUp(batch.getFirst().command(), reply, client);
    }
    return List.of(reply);
  }

  /// The keyspace events since the last call. They precede the reply to any later request.
  Resp events() {
    RespClient listener = clients.get(LISTENER);
    var events = new ArrayList<Resp>();
    listener.send("PING");
    for (Resp next = listener.read();
        next.get(0).text().equals("pmessage");
        next = listener.read()) {
      events.add(Resp.bulk(next.get(2).text() + " " + next.get(3).text()));
    }
    return Resp.array(events);
  }

  @Override
  public void close() {
    clients.forEach(RespClient::close);
  }

  private static List<RespClient> connect(int port) {
    List<RespClient> clients =
        Stream.generate(() -> RespClient.connect(port)).limit(LISTENER + 1).toList();
    clients.get(LISTENER).call("PSUBSCRIBE", "__keyevent@*");
    return clients;
  }
}
