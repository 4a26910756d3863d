package io.santoku.fault;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Sums up a node's own copy of the data, which is made of strings and lists.
final class Digests {
  private Digests() {}

  /// By key. Empty if the node cannot tell just now.
  static Optional<Map<String, String>> of(Node node) {
    try (RespClient client = node.connect()) {
      client.query("READONLY");
      Resp listing = client.query("KEYS", "*");
      List<String> keys = listing.texts();
      List<Resp> strings =
          client.pipeline(keys.stream().map(key -> List.of("DIGEST", key)).toList());
      var digests = new TreeMap<String, String>();
      for (int i = 0; i < keys.size(); i++) {
        Resp content =
            strings.get(i).isError() ? client.query("LRANGE", keys.get(i), 0, -1) : strings.get(i);
        if (content.isError()) {
          return Optional.empty();
        }
        digests.put(keys.get(i), content.wire());
      }
      return listing.isError() ? Optional.empty() : Optional.of(digests);
    } catch (UncheckedIOException busy) {
      return Optional.empty();
    }
  }
}
