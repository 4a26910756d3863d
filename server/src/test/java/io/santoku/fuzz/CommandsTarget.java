package io.santoku.fuzz;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.network.Door;
import io.santoku.redis.text.Words;
import io.santoku.wire.Command;
import io.santoku.wire.InternalErrors;
import io.santoku.wire.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// A few well-framed data commands on [SampleKeys]. Each must get one well-formed reply, unless it
/// blocks or its client is dropped, and must leave keys that can be dumped.
///
/// What bytes stand for changes with the table of commands. So a finding is kept as the text that
/// its failure shows: a line of `commands:`, and then one for each command.
final class CommandsTarget implements FuzzTarget {
  private static final String HEADING = "commands:\n";
  private static final int MAX_COMMANDS = 32;
  private static final int SEED_BYTES = 64;
  private static final Command LET_TIME_PASS = Command.of("later");

  private final FencedServer server = new FencedServer();
  private final Door door = server.doors().redis();
  private final SampleKeys keys = new SampleKeys();

  CommandsTarget() throws Exception {}

  /// Each command comes first in one.
  @Override
  public List<byte[]> seeds() {
    var random = new Random(1);
    var seeds = new ArrayList<byte[]>();
    for (int form = 0; form < CommandMaker.FORMS.size(); form++) {
      var seed = new byte[SEED_BYTES];
      random.nextBytes(seed);
      seed[0] = 0;
      seed[1] = (byte) form;
      seeds.add(seed);
    }
    seeds.add(Conversation.bytes(HEADING + "BLPOP missing 0\nlater\nRENAME big-list missing\n"));
    return seeds;
  }

  @Override
  public void run(byte[] input) throws Exception {
    String text = Conversation.text(input);
    List<Command> commands = text.startsWith(HEADING) ? read(text) : make(new Choices(input));
    try (var internalErrors = new InternalErrors()) {
      try {
        runInTurn(commands);
      } finally {
        server.reset();
      }
      internalErrors.requireNone();
    } catch (Exception | AssertionError failure) {
      failure.addSuppressed(new AssertionError(HEADING + write(commands)));
      throw failure;
    }
  }

  @Override
  public void close() {
    server.close();
  }

  private List<Command> make(Choices choices) {
    var commands = new ArrayList<Command>();
    while (choices.hasMore() && commands.size() < MAX_COMMANDS) {
      commands.add(
          switch (choices.below(32)) {
            case 26 -> Command.of("MULTI");
            case 27, 28 -> Command.of("EXEC");
            case 29 -> Command.of("HELLO", 3);
            case 30, 31 -> LET_TIME_PASS;
            default -> CommandMaker.next(choices, keys);
          });
    }
    return commands;
  }

  private void runInTurn(List<Command> commands) throws Exception {
    List<String> named =
        commands.stream()
            .flatMap(command -> command.words().stream())
            .filter(word -> !keys.recipeFor(word).isEmpty())
            .distinct()
            .toList();
    var batch = new ArrayList<Command>();
    named.forEach(key -> batch.addAll(keys.recipeFor(key)));
    for (Command command : commands) {
      if (command.equals(LET_TIME_PASS)) {
        send(batch);
        batch.clear();
        server.letPass(Duration.ofSeconds(2));
      } else {
        batch.add(command);
      }
    }
    named.forEach(key -> batch.add(Command.of("DUMP", key)));
    send(batch);
  }

  private void send(List<Command> batch) throws Exception {
    List<String> requests =
        batch.stream().map(each -> RespClient.encode(each.words().toArray())).toList();
    for (String answer : server.send(door, requests)) {
      assertThat(FencedServer.repliesIn(answer)).hasSizeLessThan(2);
    }
  }

  private static List<Command> read(String text) {
    return text.lines()
        .skip(1)
        .map(line -> Words.split(Conversation.bytes(line)))
        .filter(words -> words != null && !words.isEmpty())
        .map(words -> new Command(words.stream().map(Conversation::text).toList()))
        .filter(command -> !command.name().endsWith("SUBSCRIBE"))
        .toList();
  }

  private static String write(List<Command> commands) {
    return commands.stream()
        .map(command ->
            command.words().stream()
                .map(word -> Words.quote(Conversation.bytes(word)))
                .collect(joining(" ", "", "\n")))
        .collect(joining());
  }
}
