package io.santoku.cluster.member;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.entity.PeerId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FoundingTest {
  private static final List<PeerId> THREE = Peers.parseAll("a:1,b:1,c:1");
  private static final long MINUTE = 60_000_000_000L;
  private static final Report WILLING = report(Stage.EMPTY, THREE);

  private final Founding founding = new Founding(THREE);

  @Test
  void allFoundersNeedNotWait() {
    assertThat(founding.isDue(List.of(WILLING, report(Stage.MEMBER, THREE)), 0)).isTrue();
  }

  @Test
  void aMajorityWaitsForTheRest() {
    assertThat(founding.isDue(List.of(), 0)).isFalse();
    assertThat(founding.isDue(List.of(WILLING), MINUTE)).isFalse();
    assertThat(founding.isDue(List.of(WILLING), 2 * MINUTE)).isTrue();
  }

  @Test
  void thoseWithOtherPeersDoNotCount() {
    Report stranger = report(Stage.EMPTY, Peers.parseAll("a:1,b:1"));
    assertThat(isEverDue(List.of(stranger, stranger))).isFalse();
  }

  @Test
  void aNodeThatIsLoadingIsWaitedFor() {
    assertThat(isEverDue(List.of(WILLING, report(Stage.LOADING, List.of())))).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"HAS_DATA", "JOINING", "MEMBER", "REMOVED"})
  void dataThatFallsSilentIsNotForgotten(Stage stage) {
    assertThat(founding.isDue(List.of(WILLING, report(stage, List.of())), 0)).isFalse();
    assertThat(isEverDue(List.of(WILLING))).isFalse();
  }

  private boolean isEverDue(List<Report> reports) {
    return founding.isDue(reports, MINUTE) || founding.isDue(reports, 2 * MINUTE);
  }

  private static Report report(Stage stage, List<PeerId> founders) {
    var addresses = new Addresses("b", 1, 0, 0, 0);
    return Report.decode(
        new Report(THREE.get(1), stage, "", founders, addresses, false, Report.Raft.NONE).encode());
  }
}
