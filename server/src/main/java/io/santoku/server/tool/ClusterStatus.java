package io.santoku.server.tool;

import io.santoku.redis.client.Answer;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/// One reply to `CLUSTER STATUS`.
final class ClusterStatus {
  private static final List<String> NODE_COLUMNS =
      List.of("node", "address", "zone", "state", "alive", "copies", "leaders");

  /// What is not there reads as empty.
  private record Fields(Answer pairs) {
    Answer get(String name) {
      Answer value = pairs.field(name);
      return value.isNil() ? new Answer.Status("") : value;
    }

    String text(String name) {
      return ResultTable.escape(get(name).text());
    }

    Stream<Fields> each(String name) {
      Answer list = pairs.field(name);
      return list.isNil() ? Stream.empty() : list.items().stream().map(Fields::new);
    }
  }

  private final Fields fields;

  private ClusterStatus(Fields fields) {
    this.fields = fields;
  }

  static ClusterStatus of(ServerConnection server) throws IOException {
    return new ClusterStatus(new Fields(server.ask("CLUSTER", "STATUS")));
  }

  boolean isBalanced() {
    return fields.text("balanced").equals("yes");
  }

  String copies() {
    return fields.text("copies");
  }

  /// Empty if no node has that name or id.
  String stateOf(String node) {
    return find(node).map(found -> found.text("state")).orElse("");
  }

  boolean hasCopiesOn(String node) {
    return find(node).filter(found -> !found.text("copies").equals("0")).isPresent();
  }

  /// In one line.
  String progress() {
    if (isBalanced()) {
      return "balanced";
    } else if (fields.text("cluster").isEmpty()) {
      return "the cluster has not formed";
    } else if (fields.text("moves-left").equals("0")) {
      return "leaders are being elected or spread";
    }
    var line = new StringJoiner("; ").add("moves left: " + fields.text("moves-left"));
    fields.each("moves").map(ClusterStatus::describe).forEach(line::add);
    return line.toString();
  }

  void print(PrintWriter out) {
    String leader = fields.text("placement-leader");
    out.printf(
        "Shards: %s. Copies of each: %s. Placement leader: %s.%n%n",
        fields.text("shards"), copies(), leader.isEmpty() ? "none" : leader);
    var rows = new ArrayList<List<?>>(List.of(NODE_COLUMNS));
    fields.each("nodes").forEach(node -> rows.add(NODE_COLUMNS.stream().map(node::get).toList()));
    ResultTable.print(rows, out);
    out.printf("%nNow: %s.%n", progress());
  }

  private Optional<Fields> find(String node) {
    return fields
        .each("nodes")
        .filter(each -> each.text("node").equalsIgnoreCase(node) || each.text("id").equals(node))
        .findFirst();
  }

  private static String describe(Fields move) {
    String from = move.text("from");
    String to = move.text("to");
    String obstacle = move.text("obstacle");
    return ("shard " + move.text("shard"))
        + (from.isEmpty() ? "" : " from " + from)
        + (to.isEmpty() ? "" : " to " + to)
        + (" (" + move.text("step") + (obstacle.isEmpty() ? "" : ": " + obstacle) + ")");
  }
}
