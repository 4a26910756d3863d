package io.santoku.wire.inbound;

import io.santoku.wire.Command;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/// Seeded writes of every type, which Redis and Valkey both take. Nothing expires while a test
/// runs.
final class Writes {
  private static final long YEAR_2200_MILLIS = 7_258_118_400_000L;
  private static final int KEYS_PER_TYPE = 12;
  private static final int ROUND = 50;

  /// A server may not tell its replicas of a consumer that a fruitless read or claim has made.
  private static final String AS_CONSUMER =
      "redis.call('XGROUP', 'CREATECONSUMER', KEYS[1], 'g', ARGV[1]) redis.call(unpack(ARGV, 2))";

  private final SplittableRandom random;

  Writes(long seed) {
    random = new SplittableRandom(seed);
  }

  void send(RespClient client, int rounds) {
    for (int round = 0; round < rounds; round++) {
      var commands = new ArrayList<Command>();
      commands.add(Command.of("SELECT", random.nextInt(4) == 0 ? 9 : 0));
      for (int i = 0; i < ROUND; i++) {
        boolean isBlock = random.nextInt(12) == 0;
        commands.addAll(
            isBlock
                ? List.of(Command.of("MULTI"), next(), next(), Command.of("EXEC"))
                : List.of(next()));
      }
      client.pipeline(commands.stream().map(Command::words).toList());
    }
    client.call("SELECT", 0);
  }

  /// Runs rounds on a connection of their own until the action is over, or there have been enough.
  void during(int port, Runnable action) {
    var isOver = new AtomicBoolean();
    CompletableFuture<Void> load =
        CompletableFuture.runAsync(
            () -> {
              try (var client = RespClient.connect(port)) {
                for (int round = 0; round < 200 && (round < 40 || !isOver.get()); round++) {
                  send(client, 1);
                }
              }
            },
            Thread::startVirtualThread);
    try {
      action.run();
    } finally {
      isOver.set(true);
      load.join();
    }
  }

  private Command next() {
    return switch (random.nextInt(7)) {
      case 0 -> string(key("string"));
      case 1 -> list(key("list"));
      case 2 -> set(key("set"));
      case 3 -> sortedSet(key("zset"));
      case 4 -> hash(key("hash"));
      case 5 -> stream(key("stream"));
      default -> other();
    };
  }

  private Command string(String key) {
    return switch (random.nextInt(8)) {
      case 0 -> Command.of("SET", key, text());
      case 1 -> Command.of("SET", key, text(), "EX", 100_000);
      case 2 -> Command.of("APPEND", key, text());
      case 3 -> Command.of("INCRBYFLOAT", key("number"), "0.25");
      case 4 -> Command.of("SETBIT", key, random.nextInt(5_000), 1);
      case 5 -> Command.of("MSET", key, text(), key("string"), text());
      case 6 -> Command.of("GETEX", key, "PERSIST");
      default -> Command.of("PFADD", key("hyperloglog"), texts());
    };
  }

  private Command list(String key) {
    return switch (random.nextInt(6)) {
      case 0, 1 -> Command.of(random.nextBoolean() ? "LPUSH" : "RPUSH", key, texts());
      case 2 -> Command.of("LMPOP", 1, key, "LEFT", "COUNT", 3);
      case 3 -> Command.of("LMOVE", key, key("list"), "LEFT", "RIGHT");
      case 4 -> Command.of("LSET", key, 1, text());
      default -> Command.of("LREM", key, 2, text());
    };
  }

  private Command set(String key) {
    return switch (random.nextInt(5)) {
      case 0 -> Command.of("SADD", key, texts());
      case 1 -> Command.of("SADD", key("numbers"), random.nextInt(), random.nextInt(100));
      case 2 -> Command.of("SPOP", key, 2);
      case 3 -> Command.of("SMOVE", key, key("set"), text());
      default -> Command.of("SUNIONSTORE", key, key("set"), key("set"));
    };
  }

  private Command sortedSet(String key) {
    return switch (random.nextInt(5)) {
      case 0 ->
          Command.of(
              "ZADD",
              key,
              texts().stream().map(name -> List.of(random.nextInt(99), name)).toList());
      case 1 -> Command.of("ZINCRBY", key, "0.1", text());
      case 2 -> Command.of("ZPOPMIN", key);
      case 3 -> Command.of("GEOADD", key, random.nextInt(90), random.nextInt(80), text());
      default -> Command.of("ZREMRANGEBYRANK", key, 3, 4);
    };
  }

  private Command hash(String key) {
    return switch (random.nextInt(7)) {
      case 0, 1 ->
          Command.of("HSET", key, texts().stream().map(name -> List.of(name, text())).toList());
      case 2 -> Command.of("HDEL", key, text());
      case 3 -> Command.of("HINCRBYFLOAT", key, "sum", "1.5");
      case 4 -> Command.of("HEXPIRE", key, 100_000, "FIELDS", 2, text(), "sum");
      case 5 -> Command.of("HSETEX", key, "EX", 200_000, "FIELDS", 1, text(), text());
      default -> Command.of("HPERSIST", key, "FIELDS", 1, "sum");
    };
  }

  private Command stream(String key) {
    String reader = key("reader");
    String id = "1-" + random.nextInt(30);
    return switch (random.nextInt(9)) {
      case 0, 1, 2 -> Command.of("XADD", key, "MAXLEN", 400, "1-*", "f", text());
      case 3 -> Command.of("XGROUP", "CREATE", key, "g", 0, "MKSTREAM");
      case 4, 5 ->
          asConsumer(
              key, reader, "XREADGROUP", "GROUP", "g", reader, "COUNT", 2, "STREAMS", key, ">");
      case 6 -> Command.of("XACK", key, "g", id);
      case 7 -> asConsumer(key, reader, "XCLAIM", key, "g", reader, 0, id);
      default -> Command.of("XGROUP", "DELCONSUMER", key, "g", reader);
    };
  }

  private static Command asConsumer(String key, String name, Object... command) {
    return Command.of("EVAL", AS_CONSUMER, 1, key, name, List.of(command));
  }

  private Command other() {
    String type = List.of("string", "list", "set", "zset", "hash", "stream").get(random.nextInt(6));
    int number = random.nextInt(3);
    return switch (random.nextInt(20)) {
      case 0 -> Command.of("DEL", key(type));
      case 1 -> Command.of("RENAME", key(type), key(type));
      case 2 -> Command.of("COPY", key(type), key(type), "DB", 3, "REPLACE");
      case 3, 4 -> Command.of("PEXPIREAT", key(type), YEAR_2200_MILLIS + random.nextInt(9_999));
      case 5 -> Command.of("PERSIST", key(type));
      case 6 ->
          Command.of(
              "FUNCTION",
              "LOAD",
              "REPLACE",
              "#!lua name=lib%d\nredis.register_function('f%1$d', function() return %d end)"
                  .formatted(number, random.nextInt(99)));
      case 7 -> Command.of("PUBLISH", "news", text());
      case 8 -> Command.of("SORT", key("list"), "ALPHA", "STORE", key("list"));
      default ->
          Command.of(
              "EVAL",
              "redis.call('INCR', KEYS[1]) redis.call('RPUSH', KEYS[2], ARGV[1])",
              2,
              key("counter"),
              key("list"),
              text());
    };
  }

  private String key(String kind) {
    return kind + random.nextInt(KEYS_PER_TYPE);
  }

  private List<String> texts() {
    return Stream.generate(this::text).limit(random.nextInt(20) == 0 ? 200 : 3).toList();
  }

  private String text() {
    return switch (random.nextInt(40)) {
      case 0 -> "long\r\n\u00ff".repeat(random.nextInt(1, 40));
      case 1, 2, 3 -> Integer.toString(random.nextInt(-300, 300));
      default -> "v" + random.nextInt(300);
    };
  }
}
