package io.santoku.cluster.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alipay.sofa.jraft.entity.PeerId;
import java.util.Iterator;
import java.util.List;

/// A message between nodes, with one field to a line. Those that a later version adds are ignored.
final class Fields {
  private final Iterator<String> lines;

  Fields(byte[] message) {
    this.lines = new String(message, UTF_8).lines().iterator();
  }

  static byte[] encode(Object... fields) {
    var text = new StringBuilder();
    for (Object field : fields) {
      text.append(field.toString().replaceAll("[\r\n]", " ")).append('\n');
    }
    return text.toString().getBytes(UTF_8);
  }

  String text() {
    return lines.next();
  }

  long number() {
    return Long.parseLong(text());
  }

  int port() {
    return Integer.parseInt(text());
  }

  boolean flag() {
    return Boolean.parseBoolean(text());
  }

  PeerId peer() {
    return Peers.parse(text());
  }

  List<PeerId> peers() {
    return Peers.parseAll(text());
  }
}
