package io.santoku.wire.inbound;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Dataset;
import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;

/// Waits on the link between a primary and its replica, whatever servers they are.
final class Links {
  private Links() {}

  static void awaitUp(RespClient replica) {
    eventually(
        () -> assertThat(Info.of(replica).fields()).containsEntry("master_link_status", "up"));
  }

  static void follow(RespClient replica, int primaryPort) {
    assertThat(replica.query("REPLICAOF", "127.0.0.1", primaryPort)).isEqualTo(Resp.OK);
    awaitUp(replica);
  }

  /// For when nobody writes any more.
  static void awaitSameContents(RespClient primary, RespClient replica) {
    long sent = Info.of(primary).number("master_repl_offset");
    eventually(() -> {
      Info info = Info.of(replica);
      assertThat(info.number("slave_repl_offset")).as("%s", info).isGreaterThanOrEqualTo(sent);
    });
    Dataset.assertSame(primary, replica, "the replica");
  }
}
