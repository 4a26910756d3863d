package io.santoku.wire.members;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.NumberedServers;
import io.santoku.wire.Resp;
import io.santoku.wire.ServerUnderTest;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/// The members of a replica set, and servers that may become members.
public final class Nodes extends NumberedServers implements AutoCloseable {

  public Nodes(Path home) {
    super(home);
  }

  /// Starts nodes 0, 1 and 2, and returns the leader once all are members.
  int startThree() {
    IntStream.range(0, 3).forEach(node -> start(node, peers(0, 1, 2)));
    awaitMembers(0, 1, 2);
    return leader();
  }

  public void start(int node, String... settings) {
    start(node, memberSettings(node), settings);
  }

  void startSingle(int node, String... settings) {
    start(node, singleSettings(node), settings);
  }

  /// A field of `RAFT STATUS` about the node itself.
  String status(int node, String name) {
    return query(node, "RAFT", "STATUS").field(name).text();
  }

  /// The addresses of those that the leader lists, with a vote or without.
  public List<String> members(boolean areVoters) {
    return query(leader(), "RAFT", "STATUS").field("members").elements().stream()
        .filter(member -> member.field("voter").text().equals(areVoters ? "yes" : "no"))
        .map(member -> member.field("node").text())
        .toList();
  }

  public int leader() {
    return awaitOnlyOne("the leaders", node -> status(node, "state").equals("leader"));
  }

  /// Until each serves, and the leader has heard from all of them and no other.
  public void awaitMembers(int... nodes) {
    eventually(() -> {
      List<Resp> members = query(leader(), "RAFT", "STATUS").field("members").elements();
      assertThat(members)
          .map(member -> member.field("node").text())
          .containsExactlyInAnyOrderElementsOf(
              IntStream.of(nodes).mapToObj(this::address).toList());
      assertThat(members)
          .map(member -> member.field("state").text())
          .isSubsetOf("leader", "follower");
    });
  }

  void awaitValue(int node, String key, String value) {
    eventually(() -> assertThat(query(node, "GET", key)).isEqualTo(Resp.bulk(value)));
  }

  /// The followers first, so that the leader has nobody to hand over to.
  @Override
  public void close() {
    List<Integer> order =
        nodes().stream()
            .sorted(Comparator.comparing(node -> query(node, "ROLE").toString().contains("master")))
            .toList();
    order.forEach(this::stop);
  }

  private void start(int node, List<String> settings, String... own) {
    settings.addAll(List.of(own));
    add(node, ServerUnderTest.start(settings.toArray(String[]::new)));
  }
}
