package io.santoku.cluster.transport;

import static io.santoku.engine.testing.Concurrently.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.Iterator;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.option.NodeOptions;
import io.santoku.cluster.log.SharedLog;
import io.santoku.cluster.threads.GroupNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Groups of one voter, on one transport.
class ManyGroupsTest {
  private final Set<Thread> before = Thread.getAllStackTraces().keySet();
  private final List<GroupNode> nodes = new ArrayList<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private @TempDir Path directory;
  private PeerId self;
  private NodeTransport transport;
  private SharedLog log;

  @BeforeEach
  void listen() throws IOException {
    self = LocalPeers.unused();
    transport = LocalPeers.listen(self, "secret", null);
    log = SharedLog.open(directory);
  }

  @AfterEach
  void stopAll() throws InterruptedException {
    released.complete(null);
    for (GroupNode node : nodes) {
      node.shutdown();
      node.join();
    }
    nodes.clear();
    log.close();
    transport.close();
  }

  @Test
  void aGroupKeepsNoThreadAndTheSharedOnesEndWithTheLast() throws InterruptedException {
    for (int i = 0; i < 20; i++) {
      assertThat(apply(start(() -> {})).join()).matches(Status::isOk);
    }
    await("the groups' own threads to end", () -> !hasNewThread("Disruptor|Notify|RPC-Proc|group"));

    stopAll();
    await("the shared threads to end", () -> !hasNewThread("santoku|Timer|Schedule"));
  }

  @Test
  void machinesThatKeepEveryCoreBusyHoldUpNoOtherGroup() {
    var busy = new AtomicInteger();
    int count = Runtime.getRuntime().availableProcessors() + 1;
    GroupNode other = start(() -> {});
    Runnable spin =
        () -> {
          busy.incrementAndGet();
          while (!released.isDone()) {
            Thread.onSpinWait();
          }
        };
    for (int i = 0; i < count; i++) {
      start(spin);
    }
    for (GroupNode node : nodes.subList(1, nodes.size())) {
      var _ = apply(node);
    }
    await("all to be busy", () -> busy.get() == count);

    CompletableFuture<Status> applied = apply(other);
    await("the other group's entry", applied::isDone);
    assertThat(applied.join()).matches(Status::isOk);
  }

  @Test
  void aGroupWhoseMachineIsStuckIsBackloggedUntilItMovesOn() {
    GroupNode node = start(released::join);
    CompletableFuture<Status> last = apply(node);
    for (int entries = 1; !node.isBacklogged(); entries++) {
      assertThat(entries).isLessThan(50_000);
      last = apply(node);
      // Entries that commit together take only one place in the ring.
      LockSupport.parkNanos(1_000_000);
    }

    released.complete(null);
    assertThat(last.join()).matches(Status::isOk);
    await("the backlog to end", () -> !node.isBacklogged());
  }

  private GroupNode start(Runnable onEntry) {
    String name = "group" + nodes.size();
    NodeOptions options = transport.newShardOptions(Duration.ofSeconds(1));
    options.setServiceFactory(log.storage());
    options.setInitialConf(new Configuration(List.of(self)));
    options.setLogUri(directory.resolve(name + "/log").toString());
    options.setRaftMetaUri(directory.resolve(name + "/meta").toString());
    options.setFsm(
        new StateMachineAdapter() {
          @Override
          public void onApply(Iterator entries) {
            for (; entries.hasNext(); entries.next()) {
              onEntry.run();
              entries.done().run(Status.OK());
            }
          }
        });
    var node = new GroupNode(name, self);
    nodes.add(node);
    assertThat(node.init(options)).isTrue();
    return node;
  }

  private static CompletableFuture<Status> apply(GroupNode node) {
    var done = new CompletableFuture<Status>();
    node.apply(new Task(ByteBuffer.allocate(1), done::complete));
    return done;
  }

  private boolean hasNewThread(String namePattern) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !before.contains(thread))
        .map(Thread::getName)
        .anyMatch(Pattern.compile(namePattern).asPredicate());
  }
}
