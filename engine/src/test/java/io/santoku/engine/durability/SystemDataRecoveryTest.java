package io.santoku.engine.durability;

import static io.santoku.engine.Store.SYSTEM_DATABASE;
import static io.santoku.engine.durability.Policies.ALWAYS;
import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Client;
import io.santoku.engine.Contents;
import io.santoku.engine.HashValue;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.SimulatedDisk;
import io.santoku.engine.effect.Cause;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// The system database in files: half of its data is in a snapshot, and half in the log after it.
class SystemDataRecoveryTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);
  private final SimulatedDisk copy = new SimulatedDisk(2);
  private Map<String, Object> written;

  @BeforeEach
  void writeFiles() throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      write(node.client, "saved");
      node.snapshot();
      write(node.client, "logged");
      written = systemDataOf(node.client);
    }
    assertThat(written).hasSize(8);
  }

  @Test
  void aRestartFindsIt() throws IOException {
    assertThat(systemDataOn(disk)).isEqualTo(written);
  }

  @Test
  void aBackupHoldsIt() throws IOException {
    Inspection.Report report = Backup.copy(disk, copy);
    assertThat(report.damage()).isEmpty();
    assertThat(report.databasesNeeded()).isLessThanOrEqualTo(1);
    assertThat(systemDataOn(copy)).isEqualTo(written);
  }

  @Test
  void aRestoreWithAnotherNumberOfDatabasesKeepsIt() throws IOException {
    assertThat(Restore.run(disk, copy, Restore.TO_THE_END, 1).keys()).isZero();
    assertThat(systemDataOn(copy)).isEqualTo(written);
  }

  private static void write(Client client, String prefix) {
    client.set(SYSTEM_DATABASE, "draft", "value", NO_DEADLINE);
    client.set(SYSTEM_DATABASE, prefix + " large string", "v".repeat(1 << 20), NO_DEADLINE);
    client.run(() -> {
      client.find(SYSTEM_DATABASE, "draft").moveTo(client.find(SYSTEM_DATABASE, prefix));
      putFields(client, prefix + " hash", 3);
      putFields(client, prefix + " large hash", 2000);
    });
  }

  private static void putFields(Client client, String key, int count) {
    try (HashValue hash =
        new HashValue(client.transaction).open(client.find(SYSTEM_DATABASE, key))) {
      for (int i = 0; i < count; i++) {
        hash.put(client.texts.of("field" + i), client.texts.of("value"), NO_DEADLINE, Cause.HSET);
      }
    }
  }

  private static Map<String, Object> systemDataOn(Disk disk) throws IOException {
    try (Node node = Node.start(disk, ALWAYS)) {
      return systemDataOf(node.client);
    }
  }

  private static Map<String, Object> systemDataOf(Client client) {
    var data = new HashMap<String, Object>();
    client.run(() -> {
      for (String key : client.keys(SYSTEM_DATABASE)) {
        data.put(key, Contents.of(client.find(SYSTEM_DATABASE, key), client.transaction));
      }
    });
    return data;
  }
}
