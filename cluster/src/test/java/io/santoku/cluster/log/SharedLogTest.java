package io.santoku.cluster.log;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.entity.LogEntry;
import io.santoku.cluster.log.RandomSteps.Model;
import io.santoku.cluster.log.RandomSteps.Step;
import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.disk.SimulatedDisk.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedLogTest {
  private static final Path ROOT = Path.of("/shards");
  private static final int GROUPS = 3;
  private static final int SEGMENT_BYTES = 6000;
  private static final int CHECKPOINT_BYTES = 20_000;
  private static final Model EMPTY = new Model(1, List.of());

  private final Logger failures = Logger.getLogger(SharedLog.class.getPackageName());
  private final RandomSteps steps = new RandomSteps();
  private final Random random = steps.random;
  private final Map<Path, SimulatedDisk> disks = new TreeMap<>();
  private final List<SharedLog> opened = new ArrayList<>();

  @BeforeEach
  void silence() {
    failures.setLevel(Level.OFF);
  }

  @AfterEach
  void restore() {
    opened.forEach(SharedLog::close);
    failures.setLevel(null);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aCrashAtAnyPointKeepsWhatEachGroupStoredAndRevivesNothing(long seed) throws IOException {
    random.setSeed(seed);
    var possible = new ArrayList<List<Model>>();
    for (int group = 0; group < GROUPS; group++) {
      possible.add(List.of(EMPTY));
      diskOf(group);
    }
    sharedDisk();
    for (int life = 0; life < 200; life++) {
      losePowerAfter(random.nextInt(150));
      try {
        changeUntilRefused(open(), possible);
      } catch (IOException powerIsOff) {
        assertThat(disks.values()).anyMatch(disk -> !disk.hasPower());
      }
      opened.forEach(SharedLog::close);
      opened.clear();
      crash(random.nextInt(4) == 0 ? SimulatedDisk::afterKill : SimulatedDisk::afterPowerLoss);
    }
  }

  @Test
  void groupsThatWaitTogetherShareOneSync() throws Exception {
    SharedLog shared = open();
    var syncs = new AtomicInteger();
    var firstSyncBegun = new CompletableFuture<Void>();
    var allWaiting = new CompletableFuture<Void>();
    var writers = new ArrayList<Thread>();
    var logs = new ArrayList<SegmentLog>();
    for (int group = 0; group < 12; group++) {
      SegmentLog log = open(shared, group);
      List<LogEntry> entries = steps.entries(1, 1);
      logs.add(log);
      writers.add(new Thread(() -> log.appendEntries(entries)));
    }
    for (SimulatedDisk disk : disks.values()) {
      disk.failWhen((operation, _) -> {
        if (operation == Operation.SYNC) {
          syncs.incrementAndGet();
          firstSyncBegun.complete(null);
          allWaiting.join();
        }
        return false;
      });
    }

    for (Thread writer : writers) {
      writer.start();
      firstSyncBegun.join();
      while (!(LockSupport.getBlocker(writer) instanceof ForkJoinPool.ManagedBlocker)) {
        writer.join(1);
      }
    }
    allWaiting.complete(null);
    for (Thread writer : writers) {
      writer.join();
    }

    assertThat(logs).allMatch(log -> log.getLastLogIndex() == 1);
    assertThat(syncs).as("one for the first, and one for the rest").hasValue(2);
  }

  @Test
  void theCopiesOfAWipedGroupDoNotReachItsSuccessor() throws IOException {
    SharedLog shared = open();
    SegmentLog wiped = open(shared, 0);
    wiped.appendEntries(steps.entries(1, 5));
    wiped.shutdown();
    disks.remove(pathOf(0));
    // So large that it has no copy, which would mend it again.
    List<LogEntry> stored = List.of(steps.data(1, SharingWriter.MAX_COPIED_BYTES));
    open(shared, 0).appendEntries(stored);

    crash(SimulatedDisk::afterPowerLoss);
    assertThat(Model.of(open(open(), 0)).entries()).isEqualTo(stored);
  }

  @Test
  void afterASegmentFailsToSyncNoGroupWritesAndTheCopiesRepairIt() throws IOException {
    SharedLog shared = open();
    SegmentLog unlucky = open(shared, 0);
    SegmentLog other = open(shared, 1);
    List<LogEntry> stored = steps.entries(1, 4);
    unlucky.appendEntries(stored);

    diskOf(0).failWhen((operation, _) -> operation == Operation.SYNC);
    other.appendEntries(List.of(steps.data(1, CHECKPOINT_BYTES)));
    diskOf(0).repair();
    assertThat(other.appendEntries(steps.entries(2, 1))).isZero();
    unlucky.shutdown();
    shared.close();

    crash(SimulatedDisk::afterPowerLoss);
    assertThat(Model.of(open(open(), 0)).entries()).isEqualTo(stored);
  }

  @Test
  void aWriteWhoseCopyFailsToSyncIsNotStored() throws IOException {
    SegmentLog log = open(open(), 0);
    List<LogEntry> stored = steps.entries(1, 2);
    log.appendEntries(stored);

    sharedDisk().failWhen((operation, _) -> operation == Operation.SYNC);
    assertThat(log.appendEntries(steps.entries(3, 2))).isZero();

    crash(SimulatedDisk::afterKill);
    assertThat(Model.of(open(open(), 0)).entries()).isEqualTo(stored);
  }

  @Test
  void checkpointsBoundTheCopiesAndClosingDropsThem() throws IOException {
    SharedLog shared = open();
    SegmentLog log = open(shared, 0);
    for (int index = 1; index <= 300; index++) {
      log.appendEntries(List.of(steps.data(index, 1000)));
      assertThat(sharedDisk().list()).hasSize(1);
    }
    log.shutdown();
    shared.close();

    assertThat(sharedDisk().contents().values())
        .singleElement()
        .asString()
        .hasSize(SegmentHeader.BYTES);
    assertThat(disks.values()).allMatch(disk -> disk.openFiles() == 0);
  }

  /// Leaves in `possible` what a crash may make of each group's log.
  private void changeUntilRefused(SharedLog shared, List<List<Model>> possible) throws IOException {
    var logs = new ArrayList<SegmentLog>();
    for (int group = 0; group < GROUPS; group++) {
      logs.add(open(shared, group));
      Model found = Model.of(logs.getLast());
      assertThat(found).isIn(possible.get(group));
      possible.set(group, List.of(found));
    }
    while (true) {
      int group = random.nextInt(GROUPS);
      Model model = possible.get(group).getFirst();
      Step step = random.nextInt(60) == 0 ? largeAppend(model) : steps.next(model);
      if (!step.action().test(logs.get(group))) {
        var outcomes = new ArrayList<>(step.possible());
        outcomes.add(model);
        possible.set(group, outcomes);
        return;
      }
      possible.set(group, List.of(step.possible().getLast()));
    }
  }

  private Step largeAppend(Model model) {
    List<LogEntry> more = List.of(steps.data(model.next(), SharingWriter.MAX_COPIED_BYTES));
    return new Step(log -> log.appendEntries(more) == 1, List.of(model.plus(more)));
  }

  /// On all the disks at once, after that many operations on any.
  private void losePowerAfter(int operations) {
    var left = new AtomicInteger(operations);
    List<SimulatedDisk> all = List.copyOf(disks.values());
    for (SimulatedDisk disk : all) {
      disk.failWhen((_, _) -> {
        if (left.getAndDecrement() == 0) {
          all.forEach(each -> each.losePowerAfter(0));
        }
        return false;
      });
    }
  }

  private void crash(UnaryOperator<SimulatedDisk> survivor) {
    disks.replaceAll((_, disk) -> survivor.apply(disk));
  }

  private SharedLog open() throws IOException {
    opened.add(new SharedLog(ROOT, this::diskAt, CHECKPOINT_BYTES, Runnable::run));
    return opened.getLast();
  }

  private SegmentLog open(SharedLog shared, int group) throws IOException {
    return shared.openGroup(pathOf(group), diskOf(group), SEGMENT_BYTES);
  }

  private SimulatedDisk sharedDisk() {
    return diskAt(ROOT.resolve(SharedLog.DIRECTORY));
  }

  private SimulatedDisk diskOf(int group) {
    return diskAt(pathOf(group));
  }

  private SimulatedDisk diskAt(Path path) {
    return disks.computeIfAbsent(path, _ -> new SimulatedDisk(random.nextLong()));
  }

  private static Path pathOf(int group) {
    return ROOT.resolve(group + "/log");
  }
}
