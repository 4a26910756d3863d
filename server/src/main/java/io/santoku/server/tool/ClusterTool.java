package io.santoku.server.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// `santoku cluster`: the subcommands of `CLUSTER` that steer, and waiting for their outcome.
final class ClusterTool extends Tool {
  static final String NAME = "cluster";

  private static final Duration POLL = Duration.ofMillis(250);
  private static final String HELP =
      """
      Usage: santoku cluster ACTION [--wait [--timeout SECONDS]]
                             [--host HOST] [--port N | --unixsocket PATH] [--user NAME]

      Shows and steers a cluster through the Redis port of any node, by default 6379
      on this machine. Put any password in SANTOKU_PASSWORD.

        status           Show the nodes, and the moves under way
        add NODE         Take in a running node that is empty, or end a drain
        drain NODE       Move all of a node's copies to the others
        remove NODE      Forget a node that is drained or dead
        copies N         Set how many copies each shard has
        pin SHARD NODE   Hand a shard's lead to one of its copies, and keep it there
        unpin SHARD      Let a shard's lead move again

      A NODE is a Raft address, HOST:PORT, or an id.

        --wait
            Show the progress, and return once the cluster is balanced. The cluster
            carries on if this is interrupted or times out.

      Exit status: 0 if it is done, 1 if it was refused or timed out, 2 for wrong
      arguments.
      """;

  private enum Action {
    STATUS,
    ADD("NODE"),
    DRAIN("NODE"),
    REMOVE("NODE"),
    COPIES("N"),
    PIN("SHARD", "NODE"),
    UNPIN("SHARD");

    @SuppressWarnings("ImmutableEnumChecker") // It is from List.of.
    private final List<String> operands;

    Action(String... operands) {
      this.operands = List.of(operands);
    }

    static Action named(String word) throws UsageException {
      for (Action action : values()) {
        if (action.name().toLowerCase(Locale.ROOT).equals(word)) {
          return action;
        }
      }
      throw new UsageException("begin with status, add, drain, remove, copies, pin or unpin");
    }

    String subcommand() {
      return this == COPIES ? "SET-COPIES" : name();
    }

    /// A node may hear of a change a moment after it has answered for it.
    boolean showsIn(ClusterStatus status, String subject) {
      return switch (this) {
        case STATUS, PIN, UNPIN -> true;
        case ADD -> status.stateOf(subject).equals("active");
        case DRAIN -> !status.stateOf(subject).equals("active") && !status.hasCopiesOn(subject);
        case REMOVE -> status.stateOf(subject).isEmpty();
        case COPIES -> status.copies().equals(subject);
      };
    }
  }

  ClusterTool() {
    super(NAME, HELP);
  }

  @Override
  int perform(List<String> words, Console console) throws IOException, UsageException {
    var rest = new ArrayList<>(words);
    boolean waits = rest.remove("--wait");
    Action action = Action.named(rest.isEmpty() ? "" : rest.removeFirst());
    var command = new ArrayList<>(List.of("CLUSTER", action.subcommand()));
    for (String operand : action.operands) {
      if (rest.isEmpty() || rest.getFirst().startsWith("-")) {
        throw new UsageException(operand + " is missing");
      }
      command.add(rest.removeFirst());
    }
    Map<String, String> options =
        Arguments.parse(
                rest, List.of(), List.of("--host", "--port", "--unixsocket", "--user", "--timeout"))
            .options();
    Duration timeout = timeoutOf(options.get("--timeout"), waits);
    var out = new PrintWriter(console.out(), true, UTF_8);
    try (var server = ServerConnection.open(Arguments.toAddress(options))) {
      server.logIn(options.get("--user"), console.environment());
      if (action != Action.STATUS) {
        server.ask(command.toArray(String[]::new));
      }
      if (waits) {
        awaitBalance(server, action, command.getLast(), timeout, out).print(out);
      } else if (action == Action.STATUS) {
        ClusterStatus.of(server).print(out);
      } else {
        out.println("Accepted. To follow any moves: santoku cluster status --wait");
      }
      return SUCCESS;
    }
  }

  private static ClusterStatus awaitBalance(
      ServerConnection server, Action action, String subject, Duration timeout, PrintWriter out)
      throws IOException {
    long startNanos = System.nanoTime();
    String shown = "";
    while (true) {
      ClusterStatus status = ClusterStatus.of(server);
      Duration waited = Duration.ofNanos(System.nanoTime() - startNanos);
      if (status.isBalanced() && action.showsIn(status, subject)) {
        return status;
      } else if (waited.compareTo(timeout) >= 0) {
        status.print(out);
        throw new IOException(
            "Not done after " + timeout.toSeconds() + " s; the cluster carries on");
      } else if (!status.isBalanced() && !status.progress().equals(shown)) {
        shown = status.progress();
        out.printf("%4d s  %s%n", waited.toSeconds(), shown);
      }
      try {
        Thread.sleep(POLL);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted; the cluster carries on");
      }
    }
  }

  private static Duration timeoutOf(@Nullable String seconds, boolean waits) throws UsageException {
    if (seconds != null && !waits) {
      throw new UsageException("--timeout goes with --wait");
    } else if (seconds != null && !seconds.matches("[0-9]{1,9}")) {
      throw new UsageException("--timeout must be a number of seconds");
    }
    return Duration.ofSeconds(seconds == null ? Long.MAX_VALUE : Long.parseLong(seconds));
  }
}
