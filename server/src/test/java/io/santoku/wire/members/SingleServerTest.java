package io.santoku.wire.members;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.JavaProcess;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SingleServerTest {
  /// Uses a single server, and prints every class that its JVM has loaded.
  static final class Probe {
    public static void main(String[] arguments) throws JMException {
      try (var server = ServerUnderTest.start("dir .", "appendonly yes")) {
        for (String command :
            List.of("SET k v", "INFO", "ROLE", "WAIT 0 0", "RAFT STATUS", "FAILOVER")) {
          server.connect().query((Object[]) command.split(" "));
        }
      }
      System.out.println(
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "vmClassHierarchy",
                  new Object[] {new String[0]},
                  new String[] {String[].class.getName()}));
    }
  }

  @Test
  void itLoadsNothingOfRaft(@TempDir Path directory) throws Exception {
    try (var process = new JavaProcess(directory, Probe.class)) {
      assertThat(process.awaitExitStatus()).isZero();
      assertThat(process.output())
          .anyMatch(line -> line.contains("io.santoku.server.Server"))
          .noneMatch(line -> line.contains("io.santoku.cluster") || line.contains("com.alipay"));
    }
  }

  @Test
  void itSaysThatItHasNoSet() {
    try (var server = ServerUnderTest.start()) {
      RespClient client = server.connect();
      assertThat(client.query("RAFT", "STATUS").text()).endsWith("it has no raft-port");
      assertThat(client.query("FAILOVER").text()).endsWith("requires connected replicas.");
    }
  }
}
