package io.santoku.console.clients;

import io.santoku.console.api.InfoFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/// A line of `CLIENT LIST`. What a client has not said or done is empty.
///
/// @param states such as `blocked`
record ConnectedClient(
    long id,
    String address,
    String name,
    String protocol,
    String library,
    String user,
    long database,
    List<String> states,
    String lastCommand,
    long commands,
    long ageSeconds,
    long idleSeconds,
    long bufferBytes) {
  /// The other doors give their names as their clients' library.
  private static final Set<String> OTHER_PROTOCOLS = Set.of("memcached", "tarantool", "sentinel");

  private static final Map<Character, String> STATES_BY_FLAG =
      Map.of(
          'O', "monitor",
          'S', "replica",
          'P', "subscribed",
          'x', "transaction",
          'b', "blocked",
          't', "tracking");

  static ConnectedClient parse(String line) {
    InfoFields client = InfoFields.parse(line, " ", "=");
    String library = client.text("lib-name");
    boolean isRedis = !OTHER_PROTOCOLS.contains(library);
    return new ConnectedClient(
        client.number("id"),
        client.text("addr"),
        client.text("name"),
        isRedis ? "redis" : library,
        isRedis ? (library + " " + client.text("lib-ver")).strip() : "",
        client.text("user"),
        client.number("db"),
        client
            .text("flags")
            .chars()
            .mapToObj(flag -> STATES_BY_FLAG.getOrDefault((char) flag, ""))
            .filter(state -> !state.isEmpty())
            .toList(),
        client.text("cmd").equals("NULL") ? "" : client.text("cmd").replace('|', ' '),
        client.number("tot-cmds"),
        client.number("age"),
        client.number("idle"),
        client.number("tot-mem"));
  }

  boolean mentions(String lowerCaseText) {
    return Stream.concat(
            Stream.of(address, name, protocol, library, user, lastCommand), states.stream())
        .anyMatch(field -> field.toLowerCase(Locale.ROOT).contains(lowerCaseText));
  }
}
