package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RealRedis;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Cluster clients and proxies route by what `COMMAND` says, so it must say what Redis does.
class CommandMetadataTest extends BothServers {
  /// Name, arity, flags, first key, last key, key step and ACL categories.
  private static final int COMPARED_FIELDS = 7;

  private static final int KEY_SPECIFICATIONS = 8;
  private static final int MAX_ARGUMENTS = 6;
  private static final Set<String> OWN_COMMANDS =
      Set.of(
          "delprefix",
          "keyheat",
          "raft",
          "sql",
          "cluster|status",
          "cluster|placement",
          "cluster|lag",
          "cluster|pin",
          "cluster|unpin",
          "cluster|add",
          "cluster|drain",
          "cluster|remove",
          "cluster|set-copies");

  @AutoClose RealRedis valkey;

  @BeforeAll
  void startValkey() throws Exception {
    valkey = RealRedis.start(RealRedis.VALKEY);
  }

  List<String> commandNames() {
    try (RespClient client = santoku.connect()) {
      return client.query("COMMAND", "LIST").texts().stream()
          .filter(name -> !OWN_COMMANDS.contains(name.split("\\|", 2)[0]))
          .filter(name -> !OWN_COMMANDS.contains(name))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("commandNames")
  void isDescribedAsInRedis(String name) {
    assertThat(describe(name, santoku.port()))
        .as(name)
        .isEqualTo(describe(name, referencePort(name)));
  }

  @ParameterizedTest
  @MethodSource("commandNames")
  void hasItsKeysWhereRedisHasThem(String name) {
    assertThat(findKeys(name, santoku.port()))
        .as(name)
        .isEqualTo(findKeys(name, referencePort(name)));
  }

  @ParameterizedTest
  @MethodSource("commandNames")
  void specifiesItsKeysAsRedisDoes(String name) {
    assertThat(keySpecifications(name, santoku.port()))
        .as(name)
        .isEqualTo(keySpecifications(name, referencePort(name)));
  }

  private int referencePort(String name) {
    try (RespClient client = RespClient.connect(redis.port())) {
      return client.query("COMMAND", "INFO", name).get(0).isNull() ? valkey.port() : redis.port();
    }
  }

  /// Without their notes.
  private static List<Resp> keySpecifications(String name, int port) {
    try (RespClient client = RespClient.connect(port)) {
      return client
          .query("COMMAND", "INFO", name)
          .get(0)
          .get(KEY_SPECIFICATIONS)
          .elements()
          .stream()
          .map(Resp::elements)
          .flatMap(fields -> fields.stream().skip(fields.indexOf(Resp.bulk("flags"))))
          .toList();
    }
  }

  /// In RESP2, then in RESP3.
  private static List<Resp> describe(String name, int port) {
    try (RespClient client = RespClient.connect(port)) {
      Resp inResp2 = client.query("COMMAND", "INFO", name).get(0);
      Resp inResp3 = client.resp3().query("COMMAND", "INFO", name).get(0);
      return List.of(inResp2, inResp3).stream()
          .flatMap(description -> description.elements().stream().limit(COMPARED_FIELDS))
          .toList();
    }
  }

  /// With ever more arguments. They are numbers, so that they also serve as a count of keys.
  private static List<Resp> findKeys(String name, int port) {
    var request = new ArrayList<>(List.of("COMMAND", "GETKEYS"));
    request.addAll(List.of(name.split("\\|", -1)));
    var replies = new ArrayList<Resp>();
    try (RespClient client = RespClient.connect(port)) {
      for (int count = 0; count <= MAX_ARGUMENTS; count++) {
        replies.add(client.query(request.toArray()));
        request.add(Integer.toString(count + 1));
      }
    }
    return replies;
  }
}
