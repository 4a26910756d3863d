package io.santoku.wire.differential;

import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.MemcachedSocket.Packet;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/// Talks to one server, and writes its replies down without what may rightly differ: the numbers of
/// tokens, the passing of a few seconds, and Memcached's internals.
final class MemcachedTranscript implements AutoCloseable {
  private static final int VERSION = 0x0B;
  private static final Pattern META_REPLY =
      Pattern.compile("(VA|HD|EN|NF|NS|EX|ME) .*", Pattern.DOTALL);
  private static final Pattern TOKEN = Pattern.compile("( c| cas=)(\\d+)");
  private static final Pattern SECONDS_LEFT = Pattern.compile(" t(\\d+)");
  private static final Pattern INCIDENTAL = Pattern.compile("(?<= l)\\d+| (exp|la|cls|size)=\\S+");

  private final int port;

  /// By whether they are binary.
  private final Map<Boolean, MemcachedSocket> sockets = new HashMap<>();

  private CasTokens tokens = new CasTokens();

  MemcachedTranscript(int port) {
    this.port = port;
  }

  /// Runs the steps on an empty server.
  List<String> of(List<MemcachedStep> steps) {
    tokens = new CasTokens();
    var replies = new ArrayList<String>();
    exchange(false, "flush_all\r\n", replies);
    var pipeline = new StringBuilder();
    for (int i = 0; i < steps.size(); i++) {
      MemcachedStep step = steps.get(i);
      pipeline.append(step.wire().apply(tokens));
      if (i + 1 == steps.size() || !goTogether(step, steps.get(i + 1))) {
        exchange(step.isBinary(), pipeline.toString(), replies);
        pipeline.setLength(0);
      }
    }
    return replies;
  }

  @Override
  public void close() {
    sockets.values().forEach(MemcachedSocket::close);
  }

  private static boolean goTogether(MemcachedStep first, MemcachedStep second) {
    return first.isPipelined() && second.isPipelined() && first.isBinary() == second.isBinary();
  }

  /// Asking for the version marks the end, as any number of replies may come.
  private void exchange(boolean isBinary, String requests, List<String> replies) {
    MemcachedSocket socket = sockets.computeIfAbsent(isBinary, _ -> new MemcachedSocket(port));
    try {
      if (isBinary) {
        socket.send(requests + Packet.of(VERSION, "", "", "").wire());
        readPackets(socket, replies);
      } else {
        socket.send(requests + "version\r\n");
        readLines(socket, replies);
      }
    } catch (UncheckedIOException ended) {
      replies.add(ended.getCause() instanceof SocketTimeoutException ? "(silence)" : "(closed)");
      sockets.remove(isBinary).close();
    }
  }

  private void readPackets(MemcachedSocket socket, List<String> replies) {
    for (Packet reply = socket.readPacket();
        reply.opcode() != VERSION;
        reply = socket.readPacket()) {
      if (reply.version() != 0 && !reply.key().isEmpty()) {
        tokens.remember(reply.key(), reply.version());
      }
      replies.add(reply.comparing(tokens.rank(reply.version())).toString());
    }
  }

  private void readLines(MemcachedSocket socket, List<String> replies) {
    for (String line = socket.readLine(); !line.startsWith("VERSION "); line = socket.readLine()) {
      String[] words = line.split(" ", -1);
      if (words[0].equals("VALUE") && words.length == 5) {
        long token = Long.parseLong(words[4]);
        tokens.remember(words[1], token);
        words[4] = Integer.toString(tokens.rank(token));
      }
      replies.add(META_REPLY.matcher(line).matches() ? steady(line) : String.join(" ", words));
      if (words[0].equals("VALUE") || words[0].equals("VA")) {
        replies.add(socket.read(Integer.parseInt(words[words[0].equals("VA") ? 1 : 3]) + 2));
      }
    }
  }

  private String steady(String metaReply) {
    String ranked =
        TOKEN
            .matcher(metaReply)
            .replaceAll(found -> "$1" + tokens.rank(Long.parseLong(found.group(2))));
    String rounded =
        SECONDS_LEFT
            .matcher(ranked)
            .replaceAll(found -> " t" + (Long.parseLong(found.group(1)) + 500) / 1000 * 1000);
    return INCIDENTAL.matcher(rounded).replaceAll("");
  }
}
