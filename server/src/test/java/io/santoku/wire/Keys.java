package io.santoku.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;

/// Fills a database with numbered keys.
public final class Keys {
  private Keys() {}

  /// Runs `SET` for `count` keys, with the same value and options, and returns their names.
  public static List<String> fill(RespClient client, String prefix, int count, Object... rest) {
    List<String> names = IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
    var sets = names.stream().map(name -> Command.of("SET", name, List.of(rest)).words()).toList();
    assertThat(client.pipeline(sets)).containsOnly(Resp.OK);
    return names;
  }
}
