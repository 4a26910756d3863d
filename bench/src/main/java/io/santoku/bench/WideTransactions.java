package io.santoku.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.Santoku;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;

/// How long commands that need many locks take while other clients keep every event loop busy with
/// pipelined writes. `PING`, which needs none, shows what waiting for a loop costs by itself.
public final class WideTransactions {
  private static final int WRITERS = 8;
  private static final int PIPELINE = 500;
  private static final int PIPELINES_PER_WRITER = 100;
  private static final int KEYS = 1_000_000;
  private static final int EXEC_KEYS = 1000;
  private static final int PAUSE_MILLIS = 25;
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final String OK = "+OK\r\n";

  private static final class Exchange {
    private final byte[] request;
    private final byte[] reply;

    Exchange(String request, String reply) {
      this.request = request.getBytes(US_ASCII);
      this.reply = reply.getBytes(US_ASCII);
    }

    void run(Socket socket) throws IOException {
      socket.getOutputStream().write(request);
      if (!Arrays.equals(socket.getInputStream().readNBytes(reply.length), reply)) {
        throw new IOException("the server gave a wrong reply");
      }
    }
  }

  private WideTransactions() {}

  /// The argument is how many tries to time, after as many to warm up.
  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    int tries = Integer.parseInt(arguments[0]);
    var finished = new AtomicBoolean();
    try (var db = Santoku.builder().start();
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        Socket socket = connect(db.port())) {
      List<Future<Long>> writers = new ArrayList<>();
      for (int i = 0; i < WRITERS; i++) {
        writers.add(threads.submit(writer(db.port(), finished)));
      }
      long startNanos = System.nanoTime();
      try {
        time("PING", new Exchange("PING\r\n", "+PONG\r\n"), socket, tries);
        time("EXEC of " + EXEC_KEYS + " keys", wideExec(), socket, tries);
        time("FLUSHALL", new Exchange("FLUSHALL\r\n", OK), socket, tries);
      } finally {
        finished.set(true);
      }
      long writes = 0;
      for (Future<Long> writer : writers) {
        writes += writer.get();
      }
      new Figures("the load", "SET")
          .print("per_second", writes * 1e9 / (System.nanoTime() - startNanos));
    }
  }

  private static void time(String name, Exchange exchange, Socket socket, int tries)
      throws IOException, InterruptedException {
    var millis = new Samples();
    for (int i = -tries; i < tries; i++) {
      Thread.sleep(PAUSE_MILLIS);
      long startNanos = System.nanoTime();
      exchange.run(socket);
      if (i >= 0) {
        millis.add((System.nanoTime() - startNanos) / 1e6);
      }
    }
    var figures = new Figures("under load", name);
    figures.print("median_ms", millis.median());
    figures.print("slowest_ms", millis.max());
  }

  private static Exchange wideExec() {
    return new Exchange(
        "MULTI\r\n" + randomSets(EXEC_KEYS) + "EXEC\r\n",
        OK + "+QUEUED\r\n".repeat(EXEC_KEYS) + "*" + EXEC_KEYS + "\r\n" + OK.repeat(EXEC_KEYS));
  }

  private static Callable<Long> writer(int port, AtomicBoolean finished) {
    var pipelines = new ArrayList<Exchange>();
    for (int i = 0; i < PIPELINES_PER_WRITER; i++) {
      pipelines.add(new Exchange(randomSets(PIPELINE), OK.repeat(PIPELINE)));
    }
    return () -> {
      try (Socket socket = connect(port)) {
        int sent = 0;
        while (!finished.get()) {
          pipelines.get(sent++ % pipelines.size()).run(socket);
        }
        return (long) sent * PIPELINE;
      }
    };
  }

  private static String randomSets(int count) {
    var requests = new StringBuilder();
    for (int i = 0; i < count; i++) {
      int key = KEYS + ThreadLocalRandom.current().nextInt(KEYS);
      requests.append("*3\r\n$3\r\nSET\r\n$7\r\n").append(key).append("\r\n$5\r\nvalue\r\n");
    }
    return requests.toString();
  }

  private static Socket connect(int port) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(TIMEOUT_MILLIS);
    return socket;
  }
}
