package io.santoku.cluster.gossip;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.member.Fields;
import io.santoku.cluster.member.Peers;
import io.santoku.cluster.transport.NodeTransport;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/// Puts questions to nodes by name, this one included. Thread-safe, and nothing in it waits.
public final class Questions {
  private final NodeTransport transport;
  private final String self;
  private final Map<String, Function<byte[], CompletableFuture<byte[]>>> handlers =
      new ConcurrentHashMap<>();

  public Questions(NodeTransport transport, PeerId self) {
    this.transport = transport;
    this.self = self.toString();
  }

  /// This node's name.
  public String self() {
    return self;
  }

  /// The handler must not wait. Its result is one of [Fields]'.
  public void handle(String topic, Function<Fields, CompletableFuture<?>> handler) {
    Function<byte[], CompletableFuture<byte[]>> coded =
        request -> handler.apply(new Fields(request)).thenApply(answer -> Fields.encode(answer));
    handlers.put(topic, coded);
    transport.handle(topic, coded);
  }

  public CompletableFuture<Fields> ask(
      String node, String topic, Duration timeout, Object... fields) {
    byte[] request = Fields.encode(fields);
    CompletableFuture<byte[]> answer =
        node.equals(self)
            ? CompletableFuture.completedFuture(request)
                .thenCompose(Objects.requireNonNull(handlers.get(topic)))
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
            : transport.ask(Peers.parse(node), topic, request, timeout);
    return answer.thenApply(Fields::new);
  }
}
