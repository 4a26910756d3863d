package io.santoku.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.santoku.engine.memory.Memory;
import io.santoku.network.Connection;
import io.santoku.network.Door;
import io.santoku.network.Endpoints;
import io.santoku.network.InnerSession;
import io.santoku.network.Session;
import io.santoku.network.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/// Gives a door pieces of input, each as one read, and waits until it has done all that it can with
/// each. A client that blocks or is closed is left as it is, and a new one sends the next piece.
///
/// Strings hold one byte a character. It all happens on the event loop, without a socket.
final class Conversation {
  /// Where an input is cut into pieces.
  static final String CUT = "|~|";

  private static final Pattern CUTS = Pattern.compile(CUT, Pattern.LITERAL);
  private static final Endpoints NOWHERE = new Endpoints("fuzzer:0", "server:0", true, false, -1);
  private static final int HANG_SECONDS = 20;

  private final Worker loop;
  private final Door door;
  private final List<String> pieces;
  private final List<StringBuilder> answers = new ArrayList<>();
  private final List<Client> openClients = new ArrayList<>();
  private final CompletableFuture<Void> end = new CompletableFuture<>();
  private Client current;

  private Conversation(Worker loop, Door door, List<String> pieces) {
    this.loop = loop;
    this.door = door;
    this.pieces = pieces;
  }

  /// Returns, for each piece, what its client was sent before it sent another.
  static List<String> hold(Worker loop, Door door, List<String> pieces) throws Exception {
    var conversation = new Conversation(loop, door, pieces);
    loop.execute(conversation::proceed);
    conversation.end.get(HANG_SECONDS, SECONDS);
    return conversation.answers.stream().map(StringBuilder::toString).toList();
  }

  static List<String> piecesOf(byte[] input) {
    return List.of(CUTS.split(text(input)));
  }

  static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  private void proceed() {
    try {
      while (current == null || !current.isBusy()) {
        if (answers.size() == pieces.size()) {
          openClients.forEach(client -> client.connection.kill());
          awaitClosing();
          return;
        }
        sendNext();
      }
      var _ = current.connection.schedule(this::proceed, 0);
    } catch (RuntimeException | Error failure) {
      end.completeExceptionally(failure);
    }
  }

  private void sendNext() {
    if (current == null || current.isClosed || current.session.holdsPlaceInLine()) {
      current = new Client();
      current.connection = loop.openInner(NOWHERE, current);
      current.session = door.open(current.connection);
      openClients.add(current);
    }
    String piece = pieces.get(answers.size());
    current.answer = new StringBuilder();
    answers.add(current.answer);
    if (!piece.isEmpty()) {
      current.connection.feed(List.of(bytes(piece)));
    }
  }

  private void awaitClosing() {
    if (openClients.isEmpty()) {
      end.complete(null);
    } else {
      var _ = openClients.getFirst().connection.schedule(this::awaitClosing, 0);
    }
  }

  private final class Client implements InnerSession {
    Connection connection;
    Session session;
    StringBuilder answer;
    boolean isClosed;

    boolean isBusy() {
      return !isClosed
          && !session.holdsPlaceInLine()
          && (!connection.canRun() || session.owesReplies());
    }

    @Override
    public void sent(long address, int length) {
      var bytes = new byte[length];
      Memory.copy(address, bytes, length);
      answer.append(text(bytes));
    }

    @Override
    public Session door() {
      return session;
    }

    @Override
    public int serve(long input, int length) {
      session.expect(input, length);
      return session.serve(input, length);
    }

    @Override
    public void tookBack(int doneBytes) {}

    @Override
    public void tick() {}

    @Override
    public void close() {
      isClosed = true;
      openClients.remove(this);
      session.close();
    }
  }
}
