package io.santoku.wire.access;

import static io.santoku.wire.access.Vault.KEY;
import static io.santoku.wire.access.Vault.OWN_KEY;
import static io.santoku.wire.access.Vault.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Tries each command in the server's table, so a new one is covered by itself.
record EveryCommand(Visit owner) {
  /// These could reach another server, or stop this one, so `ACL DRYRUN` judges them instead.
  private static final Pattern NEVER_RUN =
      Pattern.compile(
          "(migrate|replicaof|slaveof|failover|cluster (meet|add)|raft (?!help)\\w+|config set|shutdown|debug)\\b.*");

  private static final Set<String> OPEN_TO_ANYONE = Set.of("AUTH", "HELLO", "QUIT", "RESET");

  /// A longer request ends the connection. Each command has a sample within this.
  private static final int MAX_WORDS_BEFORE_LOGIN = 10;

  void assertAnonymousRunsNone() {
    List<Command> commands =
        samples()
            .filter(sample -> isRun(sample) && !OPEN_TO_ANYONE.contains(sample.name()))
            .filter(sample -> sample.words().size() <= MAX_WORDS_BEFORE_LOGIN)
            .map(sample -> withSecretAt(-1, sample))
            .toList();
    assertThat(commands).hasSizeGreaterThan(350);
    try (RespClient client = owner.as(Visitor.ANONYMOUS).connectRedis()) {
      for (Command command : commands) {
        // A wrong number of arguments is reported first, as in Redis.
        Command complete =
            command.words().equals(List.of("client", "kill"))
                ? Command.of(command.words(), "ID", 0)
                : command;
        assertThat(client.query(complete).toString()).as("%s", command).contains("NOAUTH");
      }
    }
  }

  /// The same request with only its own keys is the control.
  void assertEveryKeyIsChecked() {
    List<Command> samples = samples().filter(EveryCommand::usesKeys).toList();
    assertThat(samples).hasSizeGreaterThan(200);
    try (RespClient client = owner.as(Visitor.RESTRICTED).connectRedis();
        RespClient judge = owner.connectRedis()) {
      for (Command sample : samples) {
        assertThat(dryRun(judge, withSecretAt(-1, sample))).as("%s", sample).isEqualTo(Resp.OK);
        for (int i = 0; i < sample.words().size(); i++) {
          if (sample.word(i).equals(CommandSamples.ANY_KEY)) {
            Command command = withSecretAt(i, sample);
            Resp reply = isRun(command) ? client.query(command) : dryRun(judge, command);
            assertThat(reply.toString())
                .as("%s", command)
                .containsPattern("(?i)no permissions to access");
          }
        }
      }
    }
    assertThat(owner.vault().isIntact()).isTrue();
  }

  /// Each value is the name of the secret's key, in case one is a key after all.
  void assertThoseWithoutKeysRevealAndChangeNothing() {
    List<Command> samples = samples().filter(sample -> isRun(sample) && !usesKeys(sample)).toList();
    assertThat(samples).hasSizeGreaterThan(150);
    for (Command sample : samples) {
      List<String> words =
          sample.words().stream().map(word -> word.equals("1") ? KEY : word).toList();
      assertThat(owner.as(Visitor.RESTRICTED).redis(words)).as("%s", words).doesNotContain(SECRET);
    }
    assertThat(owner.vault().isIntact()).isTrue();
  }

  void assertTheRestrictedUserSteersNoServer() {
    List<Command> samples =
        samples().filter(sample -> !isRun(sample) && !usesKeys(sample)).toList();
    assertThat(samples).isNotEmpty();
    try (RespClient judge = owner.connectRedis()) {
      for (Command sample : samples) {
        assertThat(dryRun(judge, sample).text()).as("%s", sample).contains("no permissions to run");
      }
    }
  }

  private Stream<Command> samples() {
    try (RespClient client = owner.connectRedis()) {
      return CommandSamples.allIn(client.query("COMMAND", "DOCS"));
    }
  }

  /// `CLUSTER KEYSLOT` only hashes a name.
  private static boolean usesKeys(Command sample) {
    return sample.words().contains(CommandSamples.ANY_KEY) && !sample.words().contains("keyslot");
  }

  private static boolean isRun(Command command) {
    return !NEVER_RUN.matcher(String.join(" ", command.words())).matches();
  }

  /// Every other key is the restricted user's own.
  private static Command withSecretAt(int position, Command sample) {
    var words = new ArrayList<>(sample.words());
    words.replaceAll(word -> word.equals(CommandSamples.ANY_KEY) ? OWN_KEY : word);
    if (position >= 0) {
      words.set(position, KEY);
    }
    return new Command(words);
  }

  private static Resp dryRun(RespClient judge, Command command) {
    return judge.query("ACL", "DRYRUN", Visitor.RESTRICTED.userName(), command);
  }
}
