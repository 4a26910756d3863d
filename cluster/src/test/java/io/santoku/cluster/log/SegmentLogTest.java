package io.santoku.cluster.log;

import static io.santoku.cluster.log.RandomSteps.A;
import static io.santoku.cluster.log.RandomSteps.B;
import static io.santoku.cluster.log.RandomSteps.members;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.conf.ConfigurationEntry;
import com.alipay.sofa.jraft.conf.ConfigurationManager;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import io.santoku.cluster.log.RandomSteps.Model;
import io.santoku.cluster.log.RandomSteps.Step;
import io.santoku.engine.disk.DamageException;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.disk.SimulatedDisk.Operation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentLogTest {
  private static final int SEGMENT_BYTES = 6000;

  private final Logger failures = Logger.getLogger(SegmentLog.class.getName());
  private final RandomSteps steps = new RandomSteps();
  private final Random random = steps.random;
  private SimulatedDisk disk = new SimulatedDisk(1);

  @BeforeEach
  void silence() {
    failures.setLevel(Level.OFF);
  }

  @AfterEach
  void restore() {
    failures.setLevel(null);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aCrashAtAnyPointKeepsWhatWasStoredAndRevivesNothing(long seed) throws IOException {
    random.setSeed(seed);
    var model = new Model(1, List.of());
    var possible = new ArrayList<>(List.of(model));
    for (int life = 0; life < 250; life++) {
      disk.losePowerAfter(random.nextInt(60));
      try {
        SegmentLog log = open();
        model = Model.of(log);
        assertThat(model).isIn(possible);
        Step step = steps.next(model);
        for (; step.action().test(log); step = steps.next(model)) {
          model = step.possible().getLast();
          assertThat(Model.of(log)).isEqualTo(model);
        }
        possible = new ArrayList<>(step.possible());
        possible.add(model);
      } catch (IOException e) {
        assertThat(e).hasMessage("The power is off");
      }
      assertThat(disk.hasPower()).isFalse();
      disk = random.nextInt(4) == 0 ? disk.afterKill() : disk.afterPowerLoss();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"WRITE", "SYNC"})
  void aFailedWriteIsNotStoredAndNothingFollowsIt(Operation failing) throws IOException {
    SegmentLog log = open();
    List<LogEntry> stored = steps.entries(1, 2);
    log.appendEntries(stored);

    disk.failWhen((operation, name) -> operation == failing && name.endsWith(".segment"));
    assertThat(log.appendEntries(steps.entries(3, 2))).isZero();
    disk.repair();

    assertThat(log.appendEntries(steps.entries(3, 1))).isZero();
    assertThat(Model.of(log).entries()).isEqualTo(stored);
    assertThat(Model.of(open()).entries()).isEqualTo(stored);
  }

  @Test
  void anAppendIsOneWriteAndOneSync() throws IOException {
    SegmentLog log = open();
    var operations = new ArrayList<Operation>();
    disk.failWhen((operation, _) -> !operations.add(operation));

    assertThat(log.appendEntries(steps.entries(1, 50))).isEqualTo(50);
    assertThat(operations).containsExactly(Operation.WRITE, Operation.SYNC);
  }

  @Test
  void aLogThatWasShutDownStartsWithOneSyncAndIfUnusedStopsWithNone() throws IOException {
    SegmentLog log = open();
    log.appendEntries(steps.entries(1, 2));
    log.shutdown();
    var operations = new ArrayList<Operation>();
    disk.failWhen((operation, _) -> !operations.add(operation));
    open().shutdown();
    assertThat(operations).containsExactly(Operation.SYNC_DIRECTORY);
  }

  @Test
  void damageBeforeTheLastWriteIsNoTornTail() throws IOException {
    SegmentLog log = open();
    log.appendEntries(steps.entries(1, 2));
    log.appendEntries(steps.entries(3, 1));
    overwrite(1, SegmentHeader.BYTES + 20);

    assertThatThrownBy(this::open)
        .isInstanceOf(DamageException.class)
        .hasMessageContaining("0000000001.segment is damaged at offset 48: entry 1 ");
  }

  @Test
  void afterACleanShutdownEvenTheLastWriteIsChecked() throws IOException {
    SegmentLog log = open();
    log.appendEntries(steps.entries(1, 1));
    log.shutdown();
    assertThat(disk.openFiles()).isZero();
    log = open();
    overwrite(1, SegmentHeader.BYTES + 20);

    assertThat(log.getEntry(1)).isNull();
    assertThatThrownBy(this::open).isInstanceOf(DamageException.class);
  }

  @Test
  void aMissingSegmentOrALaterFormatIsRefused() throws IOException {
    open().appendEntries(steps.entries(1, 3));
    open();
    disk.delete(SegmentHeader.nameOf(1));
    assertThatThrownBy(this::open).hasMessageContaining("is missing, with entries 1 to 3");

    overwrite(2, 8);
    assertThatThrownBy(this::open).hasMessageContaining("Use a newer Santoku");
  }

  @Test
  void cuttingThePrefixFreesItsFiles() throws IOException {
    SegmentLog log = open();
    for (int index = 1; index <= 400; index++) {
      log.appendEntries(steps.entries(index, 1));
    }
    assertThat(disk.list()).hasSizeGreaterThan(10);

    log.truncatePrefix(400);
    assertThat(disk.list()).hasSize(2);
  }

  @Test
  void theConfigurationsStillKeptAreGivenBackAtStart() throws IOException {
    SegmentLog log = open();
    log.appendEntries(List.of(members(1, null), members(2, List.of(B)), members(3, null)));
    log.truncatePrefix(2);
    log.truncateSuffix(2);
    var options = new LogStorageOptions();
    options.setConfigurationManager(new ConfigurationManager());

    open().init(options);

    ConfigurationEntry last = options.getConfigurationManager().getLastConfiguration();
    assertThat(last.getId()).isEqualTo(new LogId(2, 1));
    assertThat(last.getConf()).isEqualTo(new Configuration(List.of(A), List.of(B)));
    assertThat(last.getOldConf()).isEqualTo(new Configuration(List.of(B)));
  }

  @Test
  void anInterruptedThreadReadsAHugeEntryFromARealFile(@TempDir Path directory) throws IOException {
    List<LogEntry> stored = List.of(steps.data(1, 3 << 20), steps.data(2, 1));
    var log = new SegmentLog(new LocalDisk(directory), SEGMENT_BYTES);
    log.appendEntries(stored);

    Thread.currentThread().interrupt();
    Model found = Model.of(log);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(found.entries()).isEqualTo(stored);
    log.shutdown();
  }

  private SegmentLog open() throws IOException {
    return new SegmentLog(disk, SEGMENT_BYTES);
  }

  private void overwrite(long segment, int offset) throws IOException {
    try (Disk.File file = disk.openToWrite(SegmentHeader.nameOf(segment))) {
      file.write(offset, ByteBuffer.wrap(new byte[] {0x55}));
    }
  }
}
