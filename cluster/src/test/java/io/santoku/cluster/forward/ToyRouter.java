package io.santoku.cluster.forward;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.network.Connection;
import io.santoku.network.routing.Forwarder;
import io.santoku.network.routing.ReplyOrder;
import io.santoku.network.routing.Undelivered;
import java.util.Arrays;

/// Forwards `write|read SHARD REQUEST`, in which `;` parts lines, and obeys `as NAME`.
final class ToyRouter extends LineSession {
  private final Forwarder forwarder;
  private String name = "anyone";

  ToyRouter(Connection connection, Forwarder.Source source, String protocol) {
    super(connection);
    forwarder = source.open(connection, protocol, () -> name.getBytes(US_ASCII));
  }

  @Override
  boolean take(String[] words) {
    if (!forwarder.hasRoom()) {
      return false;
    } else if (words[0].equals("as")) {
      name = words[1];
      forwarder.reintroduce();
      return true;
    }
    int shard = Integer.parseInt(words[1]);
    byte[] request =
        line(String.join(" ", Arrays.copyOfRange(words, 2, words.length)).replace(';', '\n'));
    var outcome = new InPlace(forwarder.replies().reserve());
    forwarder.send(shard, request, words[0].equals("read"), outcome);
    return true;
  }

  @Override
  public void close() {
    forwarder.close();
  }

  private record InPlace(ReplyOrder.Place place) implements Forwarder.Outcome {
    @Override
    public void answered(byte[] reply) {
      place.fill(reply);
    }

    @Override
    public void failed(Undelivered why) {
      place.fill(line(why.mayHaveRun() ? "in doubt" : "not run"));
    }
  }
}
