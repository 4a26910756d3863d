package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Printable;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Malformed and unusual requests get Redis's replies, and close the connection when Redis does.
class RawRequestTest extends BothServers {
  private static final String OVER_64_KB = "1".repeat(66_000);
  private static final String MARKER = "still open";

  /// Each earns at least one reply, and leaves no request half read.
  static Stream<Named<String>> requests() {
    return Stream.of(
            // The count of arguments.
            "*x\r\n",
            "*\r\n",
            "*+1\r\n",
            "*01\r\n",
            "* 1\r\n",
            "*1 \r\n",
            "*1.0\r\n",
            "*-0\r\n",
            "*2147483648\r\n",
            "*99999999999999999999\r\n",
            "*" + OVER_64_KB,
            "*0\r\nPING\r\n",
            "*-1\r\nPING\r\n",
            "*-9223372036854775808\r\nPING\r\n",
            // The type and length of an argument.
            "*1\r\n+PING\r\n",
            "*1\r\n:1\r\n",
            "*1\r\n*1\r\n",
            "*1\r\nPING\r\n",
            "*1\r\n\r\n",
            "*1\r\n\u00ff\r\n",
            "*1\r\n$\r\n",
            "*1\r\n$x\r\n",
            "*1\r\n$-1\r\n",
            "*1\r\n$+4\r\nPING\r\n",
            "*1\r\n$04\r\nPING\r\n",
            "*1\r\n$536870913\r\n",
            "*1\r\n$4294967300\r\nPING\r\n",
            "*1\r\n$99999999999999999999\r\n",
            "*1\r\n$0\r\n\r\n",
            "*2\r\n$4\r\nECHO\r\nx\r\n",
            // Line ends, which Redis skips without looking.
            "*1\r\n$4\r\nPINGxx",
            "*1\rx$4\rxPING\r\n",
            "*1\n$4\r\nPING\r\n",
            "*1\r\n$3\r\nPING\r\n",
            // Inline commands.
            "PING\n",
            "\r\n\n \t\r\nPING\r\n",
            "  ECHO \t a  \r\n",
            "ECHO \"a b\\x41\\n\"\r\n",
            "ECHO 'a\\'b'\r\n",
            "ECHO \"\"\r\n",
            "ECHO \"a\r\n",
            "ECHO 'a\r\n",
            "ECHO \"a\"b\r\n",
            "\"\"\r\n",
            "$4\r\nPING\r\n",
            "+PING\r\n",
            "ECHO " + "a".repeat(60_000) + "\r\n",
            OVER_64_KB,
            // What comes before an error is answered, and what comes after is not.
            "PING\r\n*1\r\n$4\r\nPING\r\n*x\r\nPING\r\n",
            "MULTI\r\nPING\r\n*1\r\nx\r\nEXEC\r\n",
            "QUIT\r\nPING\r\n",
            "MULTI\r\nQUIT\r\n")
        .map(request -> Named.of(Printable.of(request), request));
  }

  @ParameterizedTest
  @MethodSource("requests")
  void isAnsweredAsByRedis(String request) {
    assertThat(outcome(request, santoku.port()))
        .as(Printable.of(request))
        .isEqualTo(outcome(request, redis.port()));
  }

  /// Redis 8.8 waits for the end of the line, however long it gets.
  @Test
  void anEndlessLengthIsRefused() {
    assertThat(outcome("*1\r\n$" + OVER_64_KB, santoku.port()))
        .containsExactly(
            Resp.error("ERR Protocol error: too big bulk count string"), Resp.simple("closed"));
  }

  /// The replies, then what became of the connection. A marker sent afterwards shows that without
  /// any waiting: either it comes back or the connection ends.
  private static List<Resp> outcome(String request, int port) {
    var replies = new ArrayList<Resp>();
    try (RespClient client = RespClient.connect(port)) {
      client.sendRaw(request);
      replies.add(client.read());
      client.send("ECHO", MARKER);
      while (!replies.getLast().equals(Resp.bulk(MARKER))) {
        replies.add(client.read());
      }
    } catch (UncheckedIOException e) {
      replies.add(
          Resp.simple(e.getCause() instanceof SocketTimeoutException ? "silent" : "closed"));
    }
    return replies;
  }
}
