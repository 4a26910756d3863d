package io.santoku;

import static io.santoku.wire.RespClient.encode;

import com.sun.management.ThreadMXBean;
import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.lang.management.ManagementFactory;
import java.time.InstantSource;

/// Prints, for the hottest commands at two pipeline depths, the heap bytes that the event loop
/// allocates per request once it is warm. It needs a JVM of its own, because checked memory
/// allocates.
final class AllocationProbe {
  private static final int ROUNDS = 12;
  private static final int PIPELINES_PER_ROUND = 1000;

  /// Makes a hash or a sorted set paged.
  private static final String LONG_VALUE = "x".repeat(100);

  private AllocationProbe() {}

  public static void main(String[] settings) {
    try (var server = ServerUnderTest.startWithMemcached(InstantSource.system(), settings)) {
      RespClient client = server.connect();
      client.call("CONFIG", "SET", "hll-sparse-max-bytes", 0);
      MemcachedSocket cache = server.connectMemcached();
      for (int depth : new int[] {100, 1}) {
        System.out.println(
            "SET " + depth + " " + measure(client, depth, "SET", "key", "x".repeat(50)));
        System.out.println("GET " + depth + " " + measure(client, depth, "GET", "key"));
        System.out.println(
            "HSET " + depth + " " + measure(client, depth, "HSET", "hash", "f", LONG_VALUE));
        System.out.println("PFADD " + depth + " " + measure(client, depth, "PFADD", "dense", "x"));
        Object[] rescoring = {"ZADD", "scores", 1, LONG_VALUE, 2, LONG_VALUE};
        System.out.println("ZADD " + depth + " " + measure(client, depth, rescoring));
        System.out.println(
            "set " + depth + " " + measure(cache, depth, "set k 0 0 1\r\nv\r\n", "STORED\r\n"));
        System.out.println(
            "get "
                + depth
                + " "
                + measure(cache, depth, "get k\r\n", "VALUE k 0 1\r\nv\r\nEND\r\n"));
        System.out.println(
            "mg " + depth + " " + measure(cache, depth, "mg k v\r\n", "VA 1\r\nv\r\n"));
      }
    }
  }

  private static double measure(RespClient client, int depth, Object... command) {
    String pipeline = encode(command).repeat(depth);
    return measure(
        depth,
        () -> {
          client.sendRaw(pipeline);
          client.read(depth);
        });
  }

  private static double measure(MemcachedSocket client, int depth, String request, String reply) {
    String pipeline = request.repeat(depth);
    return measure(
        depth,
        () -> {
          client.send(pipeline);
          client.read(reply.length() * depth);
        });
  }

  /// The best round, since the first ones run before the compiler has done its work.
  private static double measure(int depth, Runnable exchange) {
    long least = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long before = allocatedByLoops();
      for (int i = 0; i < PIPELINES_PER_ROUND; i++) {
        exchange.run();
      }
      least = Math.min(least, allocatedByLoops() - before);
    }
    return (double) least / PIPELINES_PER_ROUND / depth;
  }

  private static long allocatedByLoops() {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("santoku-loop-"))
        .mapToLong(thread -> threads.getThreadAllocatedBytes(thread.threadId()))
        .reduce(Long::sum)
        .orElseThrow();
  }
}
