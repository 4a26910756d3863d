package io.santoku.bench;

import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/// Takes [LettuceGets] through every case, in rounds that alternate between the servers. JMH does
/// not fork: warming Lettuce up anew for each case would take far longer than measuring it, so a
/// first round over all cases does that once.
public final class LettuceRounds {
  private record Case(Figures figures, String uri, String method, int threads, Samples rates) {}

  private LettuceRounds() {}

  /// The arguments are the keys, the rounds, a round's seconds, numbers of threads with commas
  /// between them, and then each server's name, port and socket.
  public static void main(String[] arguments) throws RunnerException {
    int rounds = Integer.parseInt(arguments[1]);
    long roundMillis = (long) (Double.parseDouble(arguments[2]) * 1000);
    var cases = new ArrayList<Case>();
    for (String transport : List.of("tcp", "unix")) {
      for (String method : List.of("shared", "pooled")) {
        for (String threads : arguments[3].split(",", -1)) {
          for (int i = 4; i < arguments.length; i += 3) {
            var figures = new Figures(String.join(" ", transport, method, threads), arguments[i]);
            String uri =
                transport.equals("tcp")
                    ? "redis://127.0.0.1:" + arguments[i + 1]
                    : "redis-socket://" + arguments[i + 2];
            cases.add(new Case(figures, uri, method, Integer.parseInt(threads), new Samples()));
          }
        }
      }
    }
    for (int round = -1; round < rounds; round++) {
      for (Case each : cases) {
        double rate = perSecond(each, arguments[0], roundMillis);
        if (round >= 0) {
          each.rates().add(rate);
        }
      }
    }
    cases.forEach(each -> each.figures().print("per_second", each.rates().median()));
  }

  private static double perSecond(Case chosen, String keys, long millis) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(LettuceGets.class.getName() + "." + chosen.method())
            .param("uri", chosen.uri())
            .param("keys", keys)
            .threads(chosen.threads())
            .forks(0)
            .warmupIterations(1)
            .warmupTime(TimeValue.milliseconds(millis / 3))
            .measurementIterations(1)
            .measurementTime(TimeValue.milliseconds(millis))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    return new Runner(options).runSingle().getPrimaryResult().getScore();
  }
}
