package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Commands that may get several replies, or none, compared by everything that the client hears.
class ConversationTest extends BothServers {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "unsubscribe;punsubscribe a;sunsubscribe;subscribe a a b;ssubscribe x;psubscribe a*;get a;ping;ping a;ping a b;nosuch;get;exec;unsubscribe b c;unsubscribe;punsubscribe;sunsubscribe;get a",
        "subscribe a;psubscribe [ab];ssubscribe a;publish a 1;publish b 2;spublish a 3;spublish b 4;reset;publish a 5",
        "subscribe a;psubscribe p* q*;ssubscribe s;pubsub channels;pubsub channels b*;pubsub numsub a b;pubsub numpat;pubsub shardchannels ?;pubsub shardnumsub s a",
        "pubsub numsub;pubsub channels a b;pubsub shardchannels a b;pubsub nosuch;pubsub",
        "multi;subscribe a b;publish a x;ping;get a;exec",
        "subscribe a;multi;publish a y;ping;unsubscribe a;exec",
        "multi;ssubscribe a;monitor;wait 1 0;exec",
        "client reply off;subscribe a;ping;unsubscribe;nosuch;client reply skip;client reply on;client reply x",
        "client reply skip;client reply skip;ping 1;ping 2;client reply skip;reset;client reply off;reset",
        "multi;ping 1;client reply skip;ping 2;exec;ping 3;ping 4",
        "client pause -1;client pause x;client pause 1 x;client pause 1 all x;client pause 9223372036854775807;client pause 5 write;publish a b;client pause 5;client unpause",
        "client unblock x;client unblock 1 x;client unblock 1 error x;client unblock 0;client unblock -1 timeout",
        "client no-evict x;client no-evict on;client list type x;client list type pubsub;client list id;client list id 0 -1;client kill type pubsub",
        "slowlog reset;slowlog get 0;slowlog get -2;slowlog get x;slowlog get 1 2",
        "latency latest;latency history x;latency graph x;latency reset a b;latency histogram nosuch",
        "wait 0 0;wait -1 0;wait 1 5;wait x 0;wait 1 -1;wait 1 x",
        "readonly;readwrite;asking;cluster;cluster info;debug;debug help;multi;debug help;exec",
        "function flush;function flush async;function flush x;function flush sync x;memory purge;lolwut version x"
      })
  void isHeardAsFromRedis(String conversation) {
    for (boolean resp3 : new boolean[] {false, true}) {
      assertThat(hear(santoku.port(), conversation, resp3))
          .as("in RESP%d", resp3 ? 3 : 2)
          .isEqualTo(hear(redis.port(), conversation, resp3));
    }
  }

  private static String hear(int port, String conversation, boolean resp3) {
    try (RespClient client = RespClient.connect(port)) {
      if (resp3) {
        client.resp3();
      }
      client.sendRaw((conversation + ";reset;quit;").replace(";", "\r\n"));
      return client.readUntilClosed();
    }
  }
}
