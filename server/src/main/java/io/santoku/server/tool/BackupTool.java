package io.santoku.server.tool;

import io.santoku.engine.disk.Disk;
import io.santoku.engine.durability.Backup;
import io.santoku.engine.durability.FileReport;
import io.santoku.redis.client.Answer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// `santoku backup`: finds a server's directory, and makes a [Backup] of it.
final class BackupTool extends Tool {
  static final String NAME = "backup";

  private static final String HELP =
      """
      Usage: santoku backup DEST (--port N | --unixsocket PATH | --dir DIR)

      Copies a server's data into DEST, which must be new or empty, and verifies the
      copy. The server carries on. The copy holds every write that was acknowledged
      before this command began, except in databases that are not durable.

        --port N, --unixsocket PATH
            Ask the server on this machine for its directory, and have it take a
            snapshot first if its log is off. Put any password in SANTOKU_PASSWORD.
        --dir DIR
            Copy this directory, whether or not a server is using it. If the log is
            off, writes since the last snapshot are not there to be copied.

      Exit status: 0 if the backup is complete, 1 if not, 2 for wrong arguments.
      """;

  BackupTool() {
    super(NAME, HELP);
  }

  @Override
  int perform(List<String> words, Console console) throws IOException, UsageException {
    var arguments =
        Arguments.parse(words, List.of("DEST"), List.of("--port", "--unixsocket", "--dir"));
    if (arguments.options().size() != 1) {
      throw new UsageException("give exactly one of --port, --unixsocket and --dir");
    }
    Path destination = arguments.paths().getFirst();
    if (Files.exists(destination)) {
      // Before the server is put to the trouble of a snapshot.
      Backup.requireEmpty(Directories.existing(destination));
    }
    Map.Entry<String, String> option = arguments.options().entrySet().iterator().next();
    Path directory =
        switch (option.getKey()) {
          case "--port" -> prepare(loopback(option.getValue()), console);
          case "--unixsocket" ->
              prepare(UnixDomainSocketAddress.of(Arguments.toPath(option.getValue())), console);
          default -> Arguments.toPath(option.getValue());
        };
    Disk source = Directories.existing(directory);
    List<FileReport> files = Backup.copy(source, Directories.createdIfMissing(destination)).files();
    long bytes = files.stream().mapToLong(FileReport::bytes).sum();
    long lastMillis = files.stream().mapToLong(FileReport::lastMillis).max().orElse(0);
    console
        .out()
        .printf(
            "Copied %d bytes from %s to %s, and verified them. %s.%n",
            bytes,
            directory,
            destination,
            lastMillis == 0 ? "They hold no write" : "They reach " + Times.print(lastMillis));
    return SUCCESS;
  }

  /// Returns the server's directory, once all that it has acknowledged is there.
  private static Path prepare(SocketAddress address, Console console) throws IOException {
    try (var server = ServerConnection.open(address)) {
      server.logIn(null, console.environment());
      List<String> info = server.ask("INFO").text().lines().toList();
      if (info.stream().noneMatch(line -> line.startsWith("santoku_version:"))) {
        throw new IOException("The server at " + address + " is not Santoku");
      }
      Answer directory = server.ask("CONFIG", "GET", "dir").field("dir");
      if (directory.isNil()) {
        throw new IOException("The server does not say where its data is; use --dir");
      }
      if (!info.contains("loading:1") && !logHasEverything(info)) {
        console.out().println("Waiting for the server to take a snapshot");
        server.askPatiently("SAVE");
      }
      return Path.of(directory.text());
    }
  }

  /// A log that has just been turned on counts only after a snapshot, which may be the one that is
  /// under way or has failed.
  private static boolean logHasEverything(List<String> info) {
    return info.containsAll(
        List.of("aof_enabled:1", "aof_rewrite_in_progress:0", "aof_last_write_status:ok"));
  }

  private static SocketAddress loopback(String port) throws UsageException {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), Arguments.toPort(port));
  }
}
