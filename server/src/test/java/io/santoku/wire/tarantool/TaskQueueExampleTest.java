package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskQueueExampleTest {
  private static final Path EXAMPLE = Path.of("../examples/task-queue.lua").toAbsolutePath();

  @AutoClose private AppServer server;
  private IprotoSocket worker;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    server =
        new AppServer(
            directory,
            "dofile([[%s]]) box.schema.user.grant('guest', 'queue_user')".formatted(EXAMPLE));
    worker = server.connect();
  }

  @Test
  void tasksAreTakenInOrderAndFinishedOnce() {
    worker.call("queue.put", "delayed", 600).data();
    worker.call("queue.put", "first").data();
    worker.call("queue.put", "second").data();
    assertThat(worker.call("queue.take").data()).isEqualTo(task(2, 1, "first"));
    assertThat(worker.call("queue.take").data()).isEqualTo(task(3, 1, "second"));
    assertThat(worker.call("queue.take", 0.01).data()).isEmpty();
    assertThat(worker.call("queue.ack", 2, 1).shown()).isEqualTo("[true]");
    assertThat(worker.call("queue.ack", 2, 1).error()).contains("finished");
  }

  @Test
  void aWaitingTakerGetsTheNextTask() {
    worker.sendRaw(worker.next(IprotoSocket.CALL, Map.of(0x22, "queue.take", 0x21, List.of(50))));
    assertThat(worker.call("queue.take").data()).isEmpty();
    server.connect().call("queue.put", "news").data();
    assertThat(worker.read().data()).isEqualTo(task(1, 1, "news"));
  }

  @Test
  void anAbandonedTaskGoesToTheNextTaker() {
    worker.call("queue.put", "job").data();
    assertThat(worker.call("queue.take", 0, 0.05).data()).isEqualTo(task(1, 1, "job"));
    assertThat(worker.call("queue.take", 50).data()).isEqualTo(task(1, 2, "job"));
    assertThat(worker.call("queue.ack", 1, 1).error()).contains("not held");
    assertThat(worker.call("queue.ack", 1, 2).shown()).isEqualTo("[true]");
  }

  @Test
  void aWorkerCanDoNothingElse() {
    assertThat(worker.call("box.space.tasks:select").error()).contains("denied");
  }

  private static List<?> task(long id, long attempt, String data) {
    return List.of(Map.of("id", id, "attempt", attempt, "data", data));
  }
}
