package io.santoku.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.disk.LocalDisk;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.inbound.RedisFiles;
import io.santoku.server.config.Settings;
import io.santoku.server.migration.Import;
import io.santoku.wire.Payload;
import io.santoku.wire.RespClient;
import io.santoku.wire.inbound.HandmadeRdb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// The import of an RDB file, an AOF, or the one followed by the other. The seeds leave out their
/// checksums, as a file may. What is accepted must make a snapshot that loads.
final class RdbTarget implements FuzzTarget {
  /// None of them runs code, reaches a socket, or makes a large value from a few bytes.
  private static final Set<String> PLAYED =
      Set.of(
          ("select set del copy rename pexpireat swapdb flushdb restore rpush linsert lpop sadd srem"
                  + " zadd zrem hset hpexpireat xadd xgroup xclaim xdel xtrim xsetid")
              .split(" "));

  private final Settings settings = Settings.builder().set("databases", "4").build();
  private final CommandTable commands =
      new CommandTable(
          RedisDoor.COMMANDS.all().stream()
              .filter(command -> PLAYED.contains(command.name().replaceFirst("\\|.*", "")))
              .toList());

  @Override
  public List<byte[]> seeds() {
    var keys = new HandmadeRdb().code("fa").text("repl-stream-db").text("1").code("fe01 fb0101");
    keys.deadline(7_258_118_400_000L).code("f805").string("a", "b").code("f907 fd00000070");
    for (Payload payload : Payload.OF_REDIS) {
      keys.value(payload.form(), payload);
    }
    String small = unchecked(new HandmadeRdb().string("a", "b"));
    var files = new ArrayList<>(List.of(unchecked(keys), small));
    files.add(unchecked(new HandmadeRdb("VALKEY080").value("h", Payload.OF_VALKEY)));
    files.add(small + "#TS:1\r\n" + encode(List.of("MULTI", "SET a c", "EXEC")));
    files.add(encode(SampleWrites.GROUPS.getLast()));
    return files.stream().map(file -> file.getBytes(ISO_8859_1)).toList();
  }

  @Override
  public List<String> words() {
    return PLAYED.stream().map(name -> "$" + name.length() + "\r\n" + name + "\r\n").toList();
  }

  @Override
  public void run(byte[] input) throws IOException {
    try (var scratch = Scratch.create()) {
      Path file = Files.write(scratch.path().resolve("appendonly.aof"), input);
      var disk = new LocalDisk(scratch.path());
      try {
        Import.run(new RedisFiles(file, List.of(file), true), settings, commands, disk);
      } catch (IOException refusal) {
        if (refusal.getMessage().startsWith("Cannot import ")) {
          Recoveries.requireNoLeak(refusal);
          return;
        }
        throw refusal;
      }
      Recoveries.load(disk, false);
    }
  }

  private static String unchecked(HandmadeRdb file) {
    String checked = file.finish();
    return checked.substring(0, checked.length() - Long.BYTES) + "\0".repeat(Long.BYTES);
  }

  private static String encode(List<String> commands) {
    return commands.stream()
        .map(command -> RespClient.encode(SampleWrites.wordsOf(command)))
        .collect(Collectors.joining());
  }
}
