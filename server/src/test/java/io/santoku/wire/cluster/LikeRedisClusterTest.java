package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RealRedis;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A cluster of one node answers as one of Redis does, in both protocols.
@Tag("peers")
class LikeRedisClusterTest {
  private static final List<String> REQUESTS =
      List.of(
          """
          cluster slots;cluster shards;cluster myid;cluster links;cluster nosuch;cluster saveconfig
          cluster replicas ID;cluster slaves x;cluster count-failure-reports ID;asking;readonly;readwrite
          cluster keyslot a;cluster keyslot {a}b;cluster keyslot {}a;cluster keyslot a{b;cluster keyslot {{a}}
          set a 1;cluster countkeysinslot 15495;cluster getkeysinslot 15495 9;cluster getkeysinslot 15495 0
          cluster countkeysinslot 0;cluster countkeysinslot x;cluster countkeysinslot 16384
          cluster getkeysinslot 1 x;cluster getkeysinslot 1 -1;cluster getkeysinslot -1 1
          multi;cluster countkeysinslot 15495;exec;mget a b;spublish a x;ssubscribe a b
          select 0;select 1;select x;swapdb 0 0;move a 0;copy a {a}b db 1;replicaof no one;role
          sort l by x*;sort l by nosort;sort l by {l}*;sort l by ?{l}*;sort l by {m}*;sort_ro l by *
          sort l get #;sort l get x;sort l get l;sort l get {l}*->f;sort l get *{l};sort l get {}{l}*
          info cluster\
          """
              .split("[;\n]", -1));

  @Test
  void everyReplyIsTheSame(@TempDir Path directory) throws Exception {
    String busPort = Integer.toString(ServerUnderTest.freePort());
    try (var cluster = LocalCluster.start(directory, 1, 4);
        var redis =
            RealRedis.start(
                RealRedis.REFERENCE,
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                busPort,
                "--cluster-announce-ip",
                "127.0.0.1");
        var theirs = RespClient.connect(redis.port())) {
      RespClient ours = cluster.connect(0);
      theirs.query("CLUSTER", "ADDSLOTSRANGE", 0, 16_383);
      for (RespClient client : List.of(ours, theirs)) {
        eventually(() -> assertThat(client.call("CLUSTER", "INFO")).contains("cluster_state:ok"));
      }
      for (int version : List.of(2, 3)) {
        for (RespClient client : List.of(ours, theirs)) {
          assertThat(client.call("HELLO", version)).contains("mode\r\n$7\r\ncluster", "master");
        }
        for (String request : REQUESTS) {
          assertThat(ask(ours, cluster.port(0), request))
              .as(request)
              .isEqualTo(ask(theirs, redis.port(), request));
        }
      }
    }
  }

  private static String ask(RespClient client, int port, String request) {
    String id;
    try (var other = RespClient.connect(port)) {
      id = other.query("CLUSTER", "MYID").text();
    }
    return client
        .call((Object[]) request.replace("ID", id).split(" ", -1))
        .replace(id, "ID")
        .replace(":" + port + "\r", ":PORT\r");
  }
}
