package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.List;
import java.util.stream.Stream;

/// The connections of one sequence to one server, which starts out empty.
final class Connections implements AutoCloseable {
  /// A connection that takes no part in the sequence, and so is never inside a transaction.
  static final int INSPECTOR = Sequences.MAX_CONNECTIONS;

  private final List<RespClient> clients;

  Connections(int port) {
    clients = Stream.generate(() -> RespClient.connect(port)).limit(INSPECTOR + 1).toList();
    assertThat(clients.get(INSPECTOR).query("FLUSHALL")).isEqualTo(Resp.OK);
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

  @Override
  public void close() {
    clients.forEach(RespClient::close);
  }
}
