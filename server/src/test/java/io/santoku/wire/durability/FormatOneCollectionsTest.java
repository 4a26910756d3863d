package io.santoku.wire.durability;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// As [FormatOneTest], for collections. The keys that start with `saved:` are in the snapshot. The
/// log builds the same again, under `logged:`, with every kind of change.
class FormatOneCollectionsTest {
  private static final Path ORIGINAL = Path.of("src/test/resources/format-1-collections");
  private static final String YEAR_3000 = "32503680000000";
  private static final String LONG = "x".repeat(300);

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"saved:", "logged:"})
  void everyCollectionIsLoaded(String prefix) throws IOException {
    DataFiles.copy(ORIGINAL, directory);
    try (var server = ServerUnderTest.start("dir " + directory)) {
      RespClient client = server.connect();
      Function<String, String> read =
          command -> flatten(client.query((Object[]) command.replace("@", prefix).split(" ")));

      assertThat(read.apply("LRANGE @list 0 -1")).isEqualTo("b c e d " + LONG);
      assertThat(read.apply("PEXPIRETIME @list")).isEqualTo(YEAR_3000);
      assertThat(read.apply("SINTER @set @union")).isEqualTo("1 3");
      assertThat(read.apply("HGETALL @hash").split(" "))
          .containsExactlyInAnyOrder("f", "v", LONG, LONG);
      assertThat(read.apply("HPEXPIRETIME @hash FIELDS 1 f")).isEqualTo(YEAR_3000);
      assertThat(read.apply("ZRANGE @ranking 0 -1 WITHSCORES"))
          .isEqualTo("low -1.5 zero 0 high inf");
      assertThat(read.apply("XRANGE @stream - +"))
          .isEqualTo("2-0 f b 2-70000 g c h d 18446744073709551615-0 f e");
      assertThat(read.apply("XPENDING @stream workers")).isEqualTo("1 2-70000 2-70000 first 1");
      assertThat(read.apply("XINFO STREAM @stream")).contains("entries-added 4");
      assertThat(read.apply("XREADGROUP GROUP workers second STREAMS @stream >"))
          .endsWith("stream 18446744073709551615-0 f e");
      assertThat(read.apply("LRANGE @long-list 5997 -1")).isEqualTo("n2998 2999 n2999");
      assertThat(read.apply("SCARD @long-set")).isEqualTo("6000");
      assertThat(read.apply("HMGET @long-hash 0 2999")).isEqualTo("n0 n2999");
      assertThat(read.apply("ZRANK @long-ranking n2999 WITHSCORE")).isEqualTo("2999 2999");
    }
  }

  private static String flatten(Resp reply) {
    return reply.type() == '*'
        ? reply.elements().stream().map(FormatOneCollectionsTest::flatten).collect(joining(" "))
        : reply.text();
  }
}
