package io.santoku.fault;

import static java.util.stream.Collectors.joining;

import io.santoku.fault.history.Operation;
import io.santoku.fault.history.Operation.Outcome;
import io.santoku.fault.history.Request;
import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/// One connection, whose every request enters the [History]. It is of no use after an outcome that
/// is unknown.
final class Client implements AutoCloseable {
  private final Node node;
  private final History history;
  private final RandomGenerator random;
  private final RespClient connection;

  Client(Node node, int port, History history, RandomGenerator random) {
    this.node = node;
    this.history = history;
    this.random = random;
    this.connection = Node.connect(port);
  }

  Operation run(Subject subject, Request request) {
    return send(subject, request).get();
  }

  /// Returns what waits for the answer.
  Supplier<Operation> send(Subject subject, Request request) {
    List<Command> commands = subject.commands(request, random);
    String bytes =
        commands.stream().map(each -> RespClient.encode(each.words().toArray())).collect(joining());
    long startMicros = history.nowMicros();
    try {
      connection.sendRaw(bytes);
    } catch (UncheckedIOException broken) {
      // Reading will tell.
    }
    return () -> {
      Operation operation = receive(request, commands.size(), startMicros);
      history.add(subject, operation);
      return operation;
    };
  }

  @Override
  public void close() {
    connection.close();
  }

  private Operation receive(Request request, int replyCount, long startMicros) {
    Outcome outcome;
    String result;
    try {
      Resp reply = connection.read(replyCount).getLast();
      List<Resp> parts = reply.elements().isEmpty() ? List.of(reply) : reply.elements();
      outcome =
          parts.stream().allMatch(Resp::isError)
              ? outcomeOf(parts.getFirst())
              : Outcome.ACKNOWLEDGED;
      // Parts that disagree make a result that no history can explain.
      result = parts.stream().map(Client::text).distinct().collect(joining(" but "));
    } catch (UncheckedIOException broken) {
      outcome = Outcome.UNKNOWN;
      result = broken.getMessage();
    }
    return new Operation(node.name, request, outcome, result, startMicros, history.nowMicros());
  }

  private static Outcome outcomeOf(Resp error) {
    return error.text().startsWith("UNCERTAIN ") ? Outcome.UNKNOWN : Outcome.REFUSED;
  }

  private static String text(Resp reply) {
    return reply.isNull() ? Request.NOTHING : reply.text();
  }
}
