package io.santoku.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.Engine;
import io.santoku.network.ClientLimits;
import io.santoku.network.Network;
import io.santoku.network.OutputLimit;
import io.santoku.network.Transport;
import io.santoku.redis.RedisDoor;
import io.santoku.redis.acl.Acl;
import io.santoku.redis.acl.RuleException;
import io.santoku.redis.text.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// An ACL file. The users that it defines must be written in a way that defines them again.
final class AclTarget implements FuzzTarget {
  private static final OutputLimit NO_LIMIT = new OutputLimit(0, 0, Duration.ZERO);
  private static final ClientLimits NO_CLIENTS =
      new ClientLimits(0, true, Duration.ZERO, Duration.ZERO, Duration.ZERO, 0, NO_LIMIT, NO_LIMIT);

  /// Written as Redis writes it, this reads back as `~*` alone, which has the same rights.
  private static final Pattern ENDS_WITH_ALL_KEYS = Pattern.compile("~\\S* ~\\* (?![%~])");

  private final Path file = Files.createTempFile("santoku-fuzz", ".acl");
  private final Engine engine = new Engine(InstantSource.system());
  private final Network network =
      new Network(engine.openStore(1, null), Transport.NIO, 1, NO_CLIENTS);

  // They have the same users, but only one without a file gives their lines.
  private final Acl reader = new Acl(RedisDoor.COMMANDS, network, engine.clock());
  private final Acl writer = new Acl(RedisDoor.COMMANDS, network, engine.clock());

  AclTarget() throws IOException {}

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "user default on nopass ~* &* +@all\n# Comment\nuser b off\n",
            "user a on >p >q <q %R~k* %W~[a-z] %RW~x &c? -@all +get +config|get +select|0\n",
            "user a #" + "0a".repeat(32) + " !" + "0a".repeat(32) + " skip-sanitize-payload\n",
            "user a +@read -@slow (~k +set) ( &c allcommands ) clearselectors (+client -client|id)\n",
            "user a allkeys resetkeys allchannels resetchannels nocommands resetpass reset\n")
        .map(Conversation::bytes)
        .toList();
  }

  @Override
  public void run(byte[] input) throws IOException {
    try {
      reader.useFile(Files.write(file, input));
    } catch (RuleException _) {
      return;
    }
    for (String line : writer.configurationLines()) {
      List<String> words = Words.unquoted(line);
      if (!ENDS_WITH_ALL_KEYS.matcher(line).find()) {
        assertThat(writer.isDefinedAs(words.subList(1, words.size()))).as(line).isTrue();
      }
    }
  }

  @Override
  public void close() {
    try (engine;
        network) {
      Files.delete(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
