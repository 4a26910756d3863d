package io.santoku.cluster.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.member.Fields;
import io.santoku.network.routing.Steering.Step;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final Copy A = new Copy("a:1", 1);
  private static final Copy B = new Copy("[::1]:2", 1);
  private static final Copy C = new Copy("c:3", 2);
  private static final Placement FIRST =
      new Placement(
          "0123456789abcdef",
          1,
          2,
          List.of(new PlacedNode("a:1", "id", 1, new Profile("", "a", "", 6379, 0), true, false)),
          List.of(new Assignment(1, List.of(A, B), true, null)));

  @Test
  void itsFormatStaysAsItIs() {
    var draft = new Draft(FIRST);
    draft.assign(0, List.of(A, B), new Move(null, C, Step.COPYING));
    String stored =
        ("1|0123456789abcdef|2|2|1|a:1|id|1||a||6379|0|true|false|"
                + "1|2|2|a:1|1|[::1]:2|1|true|1|0|1|c:3|2|COPYING|")
            .replace('|', '\n');

    assertThat(new String(Fields.encode(draft.finish()), UTF_8)).isEqualTo(stored);
    assertThat(Placement.read(new Fields(stored.getBytes(UTF_8)))).isEqualTo(draft.finish());
    assertThatThrownBy(() -> Placement.read(new Fields(Fields.encode(2))))
        .hasMessageContaining("later format");
  }

  @Test
  void theEpochRisesOnlyWithAChange() {
    var draft = new Draft(FIRST);
    draft.put(FIRST.nodes().getFirst());
    assertThat(draft.finish().epoch()).isEqualTo(1);
    draft.setCopies(3);
    assertThat(draft.finish().epoch()).isEqualTo(2);
  }

  @Test
  void onlyFirstVotersFoundAGroupAndOnlyUntilTheVotersChange() {
    var draft = new Draft(FIRST);
    draft.assign(0, List.of(A, B), new Move(A, C, Step.COPYING));
    assertThat(draft.shard(0).founders(A)).containsExactly(A, B);
    assertThat(draft.shard(0).founders(C)).isEmpty();

    draft.assign(0, List.of(A, B, C), Move.dropping(C));
    draft.assign(0, List.of(A, B), null);
    assertThat(draft.shard(0).founders(A)).isEmpty();
  }

  @Test
  void aCopyThatIsGivenUpIsKeptUntilItsGroupHasDroppedIt() {
    var abandoned = new Assignment(3, List.of(A, B), true, Move.dropping(C));
    assertThat(abandoned.copies()).containsExactly(A, B, C);
    assertThat(abandoned.wantedVoters()).containsExactly(A, B);
  }

  @Test
  void aNodeHasOneCopyAndItsNextIsAStrangerToRaft() {
    var next = new Copy(A.node(), 2);
    assertThat(next.peer()).isNotEqualTo(A.peer());
    assertThat(PeerId.parsePeer(B.peer().toString())).isEqualTo(B.peer());
    assertThatThrownBy(
            () -> new Assignment(2, List.of(A, B), true, new Move(null, next, Step.PREPARING)))
        .hasMessageContaining("Two copies on one node");
  }
}
