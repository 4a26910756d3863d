package io.santoku.cluster.plan;

import io.santoku.cluster.plan.Node.State;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;

/// The nodes of a [Layout], numbered in the order of their names, so that a set of them is a few
/// words of bits.
final class Roster {
  private final List<Node> nodes;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final BitSet[] zones;
  private final BitSet active = new BitSet();

  Roster(Layout layout) {
    var byName = new TreeMap<String, Node>();
    layout.nodes().forEach(node -> byName.put(node.name(), node));
    for (Group group : layout.shards()) {
      group.voters().forEach(name -> byName.computeIfAbsent(name, Roster::gone));
    }
    nodes = List.copyOf(byName.values());
    zones = new BitSet[nodes.size()];
    var named = new HashMap<String, BitSet>();
    for (int number = 0; number < nodes.size(); number++) {
      Node node = nodes.get(number);
      numbers.put(node.name(), number);
      active.set(number, node.state() == State.ACTIVE);
      zones[number] =
          node.zone().isEmpty()
              ? new BitSet()
              : named.computeIfAbsent(node.zone(), _ -> new BitSet());
      zones[number].set(number);
    }
  }

  int size() {
    return nodes.size();
  }

  boolean has(String name) {
    return numbers.containsKey(name);
  }

  int numberOf(String name) {
    return Objects.requireNonNull(numbers.get(name), name);
  }

  String nameOf(int node) {
    return nodes.get(node).name();
  }

  State stateOf(int node) {
    return nodes.get(node).state();
  }

  /// A new set.
  BitSet active() {
    return (BitSet) active.clone();
  }

  /// A new set, of those among `some` whose state is so.
  BitSet filter(BitSet some, Predicate<State> wanted) {
    var found = new BitSet();
    some.stream().filter(node -> wanted.test(stateOf(node))).forEach(found::set);
    return found;
  }

  int count(Predicate<State> wanted) {
    return (int) nodes.stream().map(Node::state).filter(wanted).count();
  }

  /// How many of `holders` are in the node's zone.
  int crowding(int node, BitSet holders) {
    int count = 0;
    for (int other = holders.nextSetBit(0); other >= 0; other = holders.nextSetBit(other + 1)) {
      count += zones[node].get(other) ? 1 : 0;
    }
    return count;
  }

  /// The active nodes that are not among `holders`, in zones that have fewer than `limit` of them.
  BitSet roomFor(BitSet holders, int limit) {
    BitSet room = limit > 0 ? active() : new BitSet();
    room.andNot(holders);
    for (int node = holders.nextSetBit(0); node >= 0; node = holders.nextSetBit(node + 1)) {
      if (crowding(node, holders) >= limit) {
        room.andNot(zones[node]);
      }
    }
    return room;
  }

  private static Node gone(String name) {
    return new Node(name, "", State.GONE);
  }
}
