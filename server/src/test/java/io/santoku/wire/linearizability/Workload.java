package io.santoku.wire.linearizability;

import io.santoku.wire.Command;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/// Random calls for one connection. Keys are few, so that calls collide; values are many, so that a
/// read tells which write it saw.
final class Workload {
  private static final List<String> KEYS = List.of("apple", "berry", "cherry", "date");

  private final RandomGenerator random;
  private final int database;

  Workload(RandomGenerator random, int database) {
    this.random = random;
    this.database = database;
  }

  /// Calls to be sent in one write.
  List<Call> nextBatch() {
    return Stream.generate(this::nextCall).limit(mostlyOneElseUpTo(8)).toList();
  }

  private Call nextCall() {
    return new Call(
        database, Stream.generate(this::nextCommand).limit(mostlyOneElseUpTo(4)).toList());
  }

  private Command nextCommand() {
    int index = random.nextInt(KEYS.size());
    String key = KEYS.get(index);
    String other = KEYS.get((index + random.nextInt(1, KEYS.size())) % KEYS.size());
    int value = random.nextInt(1, 1_000_000);
    return switch (random.nextInt(24)) {
      case 0, 1, 2 -> Command.of("GET", key);
      case 3, 4, 5 -> Command.of("MGET", KEYS);
      case 6, 7 -> Command.of("SET", key, value);
      case 8, 9, 10 -> Command.of("INCR", key);
      case 11 -> Command.of("APPEND", key, value);
      case 12 -> Command.of("DEL", key, other);
      case 13 -> Command.of("SETNX", key, value);
      case 14, 15 -> Command.of("MSET", key, value, other, value);
      case 16 -> Command.of("MSETNX", key, value, other, value);
      case 17, 18 -> Command.of("RENAME", key, other);
      case 19 -> Command.of("COPY", key, other);
      case 20 -> Command.of("MOVE", key, 1 - database);
      case 21, 22 -> Command.of("DBSIZE");
      default -> random.nextInt(3) == 0 ? Command.of("FLUSHALL") : Command.of("SWAPDB", 0, 1);
    };
  }

  private int mostlyOneElseUpTo(int max) {
    return random.nextInt(4) == 0 ? random.nextInt(2, max + 1) : 1;
  }
}
