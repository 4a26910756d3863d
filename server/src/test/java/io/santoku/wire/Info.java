package io.santoku.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;

/// One reply to `INFO`.
public record Info(Map<String, String> fields) {
  public static Info of(RespClient client) {
    return new Info(
        client
            .query("INFO")
            .text()
            .lines()
            .filter(line -> line.contains(":"))
            .map(line -> line.split(":", 2))
            .collect(Collectors.toMap(field -> field[0], field -> field[1])));
  }

  public long number(String name) {
    assertThat(fields).containsKey(name);
    return Long.parseLong(fields.get(name));
  }
}
