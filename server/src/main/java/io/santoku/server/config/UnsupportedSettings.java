package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.integer;
import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.NumberTypes.memoryOrPercent;
import static io.santoku.server.config.Setting.declare;
import static io.santoku.server.config.WordTypes.oneOf;
import static io.santoku.server.config.WordTypes.shutdownOptions;
import static io.santoku.server.config.WordTypes.text;
import static io.santoku.server.config.WordTypes.words;
import static io.santoku.server.config.WordTypes.yesOrNo;

import java.util.List;

/// Settings that switch on something Santoku lacks, where carrying on in silence would leave a
/// server less safe, less durable or visibly other than its owner believes. Each default means off.
final class UnsupportedSettings {
  private static final String ONE_CERTIFICATE =
      "the server shows tls-cert-file to other servers too";

  private static final String NO_SENTINEL =
      "there is no Sentinel mode: the nodes of a replica set answer on sentinel-port";

  private UnsupportedSettings() {}

  static List<Setting<?>> all() {
    return List.of(
        // Durability
        declare("aof-load-truncated", yesOrNo(), "yes")
            .refused("a torn tail of the log is always cut"),
        declare("shutdown-on-sigint", shutdownOptions(), "default")
            .refused("SIGINT does as shutdown-on-sigterm says"),

        // Safety
        declare("unixsocketgroup", text(), "")
            .startupOnly()
            .refused("the socket's group cannot be chosen"),
        declare("socket-mark-id", longInteger(0, 0xFFFF_FFFFL), "0")
            .startupOnly()
            .refused("sockets cannot be marked"),
        declare("maxmemory-clients", memoryOrPercent(), "0")
            .refused("the total of clients' buffers follows from the process's memory"),

        // TLS
        declare("tls-auth-clients-user", oneOf("off", "cn", "uri"), "off")
            .refused("a certificate does not log a client in as a user"),
        declare("tls-auto-reload-interval", integer(0, Integer.MAX_VALUE), "0")
            .refused("TLS files are reloaded only by CONFIG SET"),
        declare("tls-dh-params-file", text(), "")
            .refused("Diffie-Hellman uses the JDK's standard groups"),
        declare("tls-client-cert-file", text(), "").refused(ONE_CERTIFICATE),
        declare("tls-client-key-file", text(), "").refused(ONE_CERTIFICATE),
        declare("tls-client-key-file-pass", Password.TYPE, "").refused(ONE_CERTIFICATE),
        declare("tls-cluster", yesOrNo(), "no")
            .refused("traffic between nodes has TLS with raft-tls"),

        // Replication and clusters
        declare("min-replicas-to-write", integer(0, Integer.MAX_VALUE), "0")
            .alias("min-slaves-to-write")
            .refused("a replica set's writes need a majority, and no other number"),
        declare("import-mode", yesOrNo(), "no").refused("expiry and eviction cannot be paused"),
        directive("sentinel").refused(NO_SENTINEL),

        // Other protocols and features
        port("rdma-port").refused("there is no RDMA"),
        declare("gopher-enabled", yesOrNo(), "no").refused("there is no Gopher protocol"),
        directive("loadmodule").refused("modules cannot be loaded"),

        // The process
        declare("enable-debug-command", oneOf("no", "yes", "local"), "no")
            .startupOnly()
            .warned("DEBUG is always refused"),
        declare("daemonize", yesOrNo(), "no")
            .startupOnly()
            .warned("the server stays in the foreground"),
        declare("syslog-enabled", yesOrNo(), "no")
            .startupOnly()
            .warned("the log goes only to logfile or standard output"));
  }

  private static Setting.Declaration<Integer> port(String name) {
    return declare(name, integer(0, 65_535), "0").startupOnly();
  }

  private static Setting.Declaration<String> directive(String name) {
    return declare(name, words(), "").hiddenFromClients();
  }
}
