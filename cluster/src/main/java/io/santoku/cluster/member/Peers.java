package io.santoku.cluster.member;

import com.alipay.sofa.jraft.entity.PeerId;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The names of nodes, which are the addresses at which other nodes reach them.
public final class Peers {
  private static final Pattern ADDRESS =
      Pattern.compile("([\\w.-]{1,253}|\\[[\\p{XDigit}:.]{2,45}]):(\\d{1,5})");

  private Peers() {}

  /// Throws an [IllegalArgumentException] unless it is `host:port`.
  public static PeerId parse(String address) {
    Matcher match = ADDRESS.matcher(address);
    int port = match.matches() ? Integer.parseInt(match.group(2)) : 0;
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("a node's address must be HOST:PORT");
    }
    return new PeerId(match.group(1), port);
  }

  /// Of addresses between commas. The result is sorted, and has none twice.
  public static List<PeerId> parseAll(String addresses) {
    return sorted(
        Stream.of(addresses.split("[, ]")).filter(each -> !each.isEmpty()).map(Peers::parse));
  }

  static List<PeerId> sorted(Stream<PeerId> peers) {
    return peers.distinct().sorted(Comparator.comparing(PeerId::toString)).toList();
  }

  static String print(List<PeerId> peers) {
    return peers.stream().map(PeerId::toString).collect(Collectors.joining(","));
  }
}
