package io.santoku.fault;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// Pipelined writes that no history records. They count for the comparison of the replicas.
///
/// @param keys how many one pipeline writes, each once
record Flood(String prefix, int keys, int valueBytes) {
  /// Returns whether all were acknowledged.
  boolean pourInto(Node node, long seed) {
    var random = new Random(seed);
    var commands = IntStream.range(0, keys).mapToObj(key -> set(key, random)).toList();
    try (RespClient client = node.connect().timeout(Experiment.PATIENCE)) {
      return client.pipeline(commands).stream().allMatch(Resp.OK::equals);
    } catch (UncheckedIOException deposed) {
      return false;
    }
  }

  /// The value is random, lest a snapshot shrink it.
  private List<String> set(int key, Random random) {
    var noise = new byte[valueBytes / 2];
    random.nextBytes(noise);
    return List.of("SET", prefix + key, HexFormat.of().formatHex(noise));
  }
}
