package io.santoku.wire.tarantool;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.tarantool.RandomDataRequests.Field;
import io.santoku.wire.tarantool.RandomDataRequests.Index;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Sends the same random data requests to Santoku and to Tarantool. For a long run:
///
///     scripts/mvn test -Ppeers -pl server -am -Dtest=DataDifferentialTest -Diproto.requests=200000 -Diproto.seed=7
@Tag("peers")
class DataDifferentialTest {
  private static final int REQUESTS = Integer.getInteger("iproto.requests", 5000);
  private static final long SEED = Long.getLong("iproto.seed", 1);

  private static final List<List<Index>> SPACES =
      List.of(
          RandomDataRequests.TREES,
              List.of(
                  new Index("HASH", "parts = {1, 'unsigned'}", Field.ID),
                  new Index(
                      "HASH", "parts = {2, 'string', 4, 'unsigned'}", Field.WORD, Field.BITS)),
          RandomDataRequests.BITSET_AND_RTREE,
              List.of(
                  new Index("TREE", "parts = {1, 'unsigned'}", Field.ID),
                  new Index(
                      "TREE",
                      "unique = false, parts = {{6, 'unsigned', path = '[*]'}}",
                      Field.BITS),
                  new Index("TREE", "parts = {{7, 'unsigned', path = 'n'}}", Field.ID)));

  @TempDir Path directory;

  @Test
  void repliesAreTheSame() throws Exception {
    var differences = new ArrayList<String>();
    var requests = new RandomDataRequests(SPACES, SEED);
    int withTuples = 0;
    try (var santoku = new AppServer(directory, AppServer.OPEN_TO_GUEST + requests.schema());
        var tarantool = new RealTarantool(directory, requests.schema());
        var theirs = new IprotoSocket(tarantool.port())) {
      IprotoSocket ours = santoku.connect();
      for (int i = 0; i < REQUESTS && differences.size() < 20; i++) {
        RandomDataRequests.Sample sample = requests.next();
        String expected = sample.answerOf(theirs);
        String actual = sample.answerOf(ours);
        withTuples += expected.startsWith("[[") ? 1 : 0;
        if (!actual.equals(expected)) {
          differences.add(
              "%n#%d type %d %s%n  Tarantool: %.300s%n  Santoku:   %.300s"
                  .formatted(i, sample.type(), sample.body(), expected, actual));
        }
      }
    }
    assertThat(differences).as("seed %d", SEED).isEmpty();
    assertThat(withTuples).isGreaterThan(REQUESTS / 5);
  }
}
