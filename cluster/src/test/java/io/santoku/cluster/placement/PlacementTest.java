package io.santoku.cluster.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.member.Fields;
import io.santoku.network.routing.Steering.Step;
import java.util.List;
import java.util.Map;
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
          List.of(new Assignment(1, List.of(A, B), true, null)),
          Map.of());

  @Test
  void itsFormatStaysAsItIs() {
    var draft = new Draft(FIRST);
    draft.assign(0, List.of(A, B), new Move(null, C, Step.COPYING));
    String common =
        "0123456789abcdef|2|2|1|a:1|id|1||a||6379|0|true|false|"
            + "1|2|2|a:1|1|[::1]:2|1|true|1|0|1|c:3|2|COPYING|";
    assertThat(read("1|" + common)).isEqualTo(draft.finish());

    draft.pin(0, A);
    String stored = "2|" + common + "1|0|a:1|1|";
    assertThat(new String(Fields.encode(draft.finish()), UTF_8).replace('\n', '|'))
        .isEqualTo(stored);
    assertThat(read(stored)).isEqualTo(draft.finish());
    assertThatThrownBy(() -> read("3|")).hasMessageContaining("later format");
  }

  @Test
  void aPinLastsAsLongAsItsCopyVotes() {
    var draft = new Draft(FIRST);
    draft.pin(0, A);
    draft.assign(0, List.of(A, B, C), Move.dropping(A));
    assertThat(draft.finish().pins()).isEqualTo(Map.of(0, A));
    draft.assign(0, List.of(B, C), null);
    assertThat(draft.finish().pins()).isEmpty();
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

  private static Placement read(String fields) {
    return Placement.read(new Fields(fields.replace('|', '\n').getBytes(UTF_8)));
  }
}
