package io.santoku.fault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/// The network between the nodes. Each announces a proxy's address as its own, so that all their
/// traffic crosses a [Link].
final class Proxies implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int BUFFER_BYTES = 32 << 10;

  private final Map<Node, ServerSocket> listeners = new ConcurrentHashMap<>();
  private final Map<List<Node>, Link> links = new ConcurrentHashMap<>();

  /// Interrupting a virtual thread closes the socket that it waits for.
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

  void add(Node node) throws IOException {
    var listener = new ServerSocket(0, 0, LOOPBACK);
    listeners.put(node, listener);
    threads.execute(() -> accept(listener, node));
  }

  String addressOf(Node node) {
    return LOOPBACK.getHostAddress() + ":" + listeners.get(node).getLocalPort();
  }

  Link link(Node from, Node to) {
    return links.computeIfAbsent(List.of(from, to), _ -> new Link());
  }

  /// From all the others, in both directions.
  void isolate(Node node) {
    listeners.keySet().forEach(other -> separate(node, other));
  }

  void separate(Node one, Node other) {
    link(one, other).cut();
    link(other, one).cut();
  }

  void heal() {
    links.values().forEach(Link::heal);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    threads.close();
  }

  private void accept(ServerSocket listener, Node callee) {
    try (listener) {
      while (true) {
        Socket incoming = listener.accept();
        threads.execute(() -> relay(incoming, callee));
      }
    } catch (IOException closing) {
      // The test is over.
    }
  }

  private void relay(Socket incoming, Node callee) {
    try (incoming;
        var outgoing = new Socket(LOOPBACK, callee.raftPort)) {
      incoming.setTcpNoDelay(true);
      outgoing.setTcpNoDelay(true);
      var opening = new StringBuilder();
      Node caller = identify(incoming, opening);
      link(caller, callee).carry(opening.length(), false);
      outgoing.getOutputStream().write(opening.toString().getBytes(ISO_8859_1));
      threads.execute(() -> pump(outgoing, incoming, link(callee, caller), true));
      pump(incoming, outgoing, link(caller, callee), false);
    } catch (IOException | InterruptedException ended) {
      // The nodes see a closed connection.
    }
  }

  /// Reads the first frame as far as its sender's address.
  private Node identify(Socket incoming, StringBuilder opening) throws IOException {
    while (opening.length() < BUFFER_BYTES) {
      int next = incoming.getInputStream().read();
      if (next < 0) {
        break;
      }
      opening.append((char) next);
      for (Node node : listeners.keySet()) {
        if (opening.indexOf(addressOf(node)) >= 0) {
          return node;
        }
      }
    }
    throw new EOFException("The caller did not say who it is");
  }

  private static void pump(Socket from, Socket to, Link link, boolean isReply) {
    var buffer = new byte[BUFFER_BYTES];
    try (from;
        to) {
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        link.carry(count, isReply);
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException | InterruptedException ended) {
      // The nodes see a closed connection.
    }
  }
}
