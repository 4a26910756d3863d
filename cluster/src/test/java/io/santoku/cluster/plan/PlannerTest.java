package io.santoku.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.cluster.plan.Node.State;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Nodes have names of one letter, and a group's first is its leader.
class PlannerTest {
  private final Planner planner = new Planner(3, 1);

  @Test
  void theOrderOfTheNodesDoesNotMatter() {
    List<Node> nodes = nodes("abcde", "", "", "");
    assertThat(planner.first(nodes.reversed(), 16)).isEqualTo(planner.first(nodes, 16));
  }

  @Test
  void aLostCopyIsReplacedBeforeANodeIsDrained() {
    assertThat(next(nodes("abc", "d", "", "e"), "abd", "abe"))
        .containsExactly(new Step.Move(1, "e", "c"));
  }

  @Test
  void aNodeThatIsDownKeepsItsCopiesAndTheirShardsStayPut() {
    assertThat(next(nodes("abd", "", "c", ""), "abc", "bac", "abc")).isEmpty();
  }

  @Test
  void aDeadVoterStaysWhileNoNodeCanReplaceIt() {
    assertThat(next(nodes("ab", "", "", "c"), "abc")).isEmpty();
  }

  @Test
  void aVoterThatIsNoLongerANodeIsDropped() {
    assertThat(next(nodes("ab", "", "", ""), "abc")).containsExactly(new Step.Drop(0, "c"));
  }

  @Test
  void aShardWithoutAMajorityIsLeftAlone() {
    assertThat(next(nodes("ade", "", "", "bc"), "abc")).isEmpty();
  }

  @Test
  void aMoveThatHasLostItsMajorityHoldsUpNoOtherRepair() {
    var layout =
        new Layout(
            nodes("ade", "", "", "bc"), groups("abc", "adb"), List.of(new Step.Move(0, "b", "d")));
    assertThat(planner.next(layout)).containsExactly(new Step.Move(1, "b", "e"));
  }

  @Test
  void theLastCopyIsNeverDropped() {
    assertThat(next(nodes("", "a", "", ""), "a")).isEmpty();
  }

  @Test
  void leadersPassAlongAChain() {
    // Only c leads nothing, and it shares no shard with a, which leads two.
    var layout = new Layout(nodes("abcd", "", "", ""), groups("ab", "ad", "bc", "dc"), List.of());
    assertThat(new Planner(2, 1).next(layout))
        .isIn(
            List.of(new Step.Lead(0, "b"), new Step.Lead(2, "c")),
            List.of(new Step.Lead(1, "d"), new Step.Lead(3, "c")));
  }

  @Test
  void aPinMovesALeadAndAnotherShardEvensThatOut() {
    List<Node> nodes = nodes("abc", "", "", "");
    assertThat(next(nodes, Map.of(0, "b"), "abc", "bac", "cab"))
        .containsExactlyInAnyOrder(new Step.Lead(0, "b"), new Step.Lead(1, "a"));
    assertThat(next(nodes, Map.of(0, "b", 1, "b", 2, "b"), "bac", "bac", "bac")).isEmpty();
  }

  @Test
  void aPinWaitsForItsNodeAndYieldsToADrain() {
    assertThat(next(nodes("ac", "", "b", ""), Map.of(0, "b"), "abc")).isEmpty();
    assertThat(next(nodes("acd", "b", "", ""), Map.of(0, "b"), "bac"))
        .containsExactly(new Step.Move(0, "b", "d"));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aPinnedCopyIsNotTheOneThatGoes(int shard) {
    var single = new Planner(1, 2);
    List<Node> nodes = nodes("ab", "", "", "");
    assertThat(single.next(new Layout(nodes, groups("a", "a"), List.of(), Map.of(shard, "a"))))
        .containsExactly(new Step.Move(1 - shard, "a", "b"));
    assertThat(single.next(new Layout(nodes, groups("ab", "ab"), List.of(), Map.of(shard, "a"))))
        .containsExactlyInAnyOrder(new Step.Drop(shard, "b"), new Step.Drop(1 - shard, "a"));
  }

  private List<Step> next(List<Node> nodes, Map<Integer, String> pins, String... groups) {
    return planner.next(new Layout(nodes, groups(groups), List.of(), pins));
  }

  private List<Step> next(List<Node> nodes, String... groups) {
    return next(nodes, Map.of(), groups);
  }

  private static List<Group> groups(String... groups) {
    return Stream.of(groups)
        .map(group -> new Group(letters(group).toList(), group.substring(0, 1)))
        .toList();
  }

  private static List<Node> nodes(String active, String draining, String down, String dead) {
    return Stream.of(
            in(State.ACTIVE, active),
            in(State.DRAINING, draining),
            in(State.DOWN, down),
            in(State.DEAD, dead))
        .flatMap(nodes -> nodes)
        .toList();
  }

  private static Stream<Node> in(State state, String names) {
    return letters(names).map(name -> new Node(name, "", state));
  }

  private static Stream<String> letters(String names) {
    return names.chars().mapToObj(Character::toString);
  }
}
