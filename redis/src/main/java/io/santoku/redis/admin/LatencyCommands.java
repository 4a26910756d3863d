package io.santoku.redis.admin;

import static io.santoku.redis.command.Flag.ADMIN;
import static io.santoku.redis.command.Flag.LOADING;
import static io.santoku.redis.command.Flag.NOSCRIPT;
import static io.santoku.redis.command.Flag.STALE;
import static io.santoku.redis.command.Group.SERVER;

import io.santoku.redis.command.Call;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandBuilder;
import io.santoku.redis.command.CommandTable;
import io.santoku.redis.command.KnownCommand;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.stats.LatencyEvents.History;
import io.santoku.redis.stats.LatencyEvents.Sample;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/// `LATENCY`: the delays that passed the threshold, and how long each command takes.
final class LatencyCommands {
  static final List<Command> ALL =
      List.of(
          CommandTable.container(SERVER, "LATENCY", "Holds the commands about delays."),
          CommandTable.help(SERVER, "LATENCY"),
          latency("LATEST", 2, "Returns the latest and the worst delay of each event.")
              .handledBy(LatencyCommands::latest),
          latency("HISTORY event", 3, "Returns the times and lengths of an event's delays.")
              .handledBy(LatencyCommands::history),
          latency("RESET [event...]", -2, "Forgets the delays of some events, or of all.")
              .handledBy(LatencyCommands::reset),
          latency("GRAPH event", 3, "Draws an event's delays.").handledBy(LatencyCommands::graph),
          latency("DOCTOR", 2, "Describes the delays, with advice.")
              .handledBy(LatencyCommands::doctor),
          latency("HISTOGRAM [command...]", -2, "Returns how long commands have taken.")
              .handledBy(LatencyCommands::histograms));

  private static final long FIRST_BUCKET_NANOS = 1024;

  private LatencyCommands() {}

  private static CommandBuilder latency(String usage, int arity, String summary) {
    return SERVER
        .command("LATENCY|" + usage, summary)
        .arity(arity)
        .flags(ADMIN, NOSCRIPT, LOADING, STALE);
  }

  private static void latest(Call call, Request arguments, Reply reply) {
    Map<String, History> histories = histories(call);
    reply.array(histories.size());
    histories.forEach((event, history) -> {
      reply.array(4);
      reply.bulk(event);
      reply.integer(history.samples().getLast().timeSeconds());
      reply.integer(history.samples().getLast().millis());
      reply.integer(history.worstMillis());
    });
  }

  private static void history(Call call, Request arguments, Reply reply) {
    History history = histories(call).get(arguments.excerpt(2));
    List<Sample> samples = history == null ? List.of() : history.samples();
    reply.array(samples.size());
    for (Sample sample : samples) {
      reply.array(2);
      reply.integer(sample.timeSeconds());
      reply.integer(sample.millis());
    }
  }

  private static void reset(Call call, Request arguments, Reply reply) {
    int forgotten = 0;
    for (String event : histories(call).keySet()) {
      if (isNamed(event, arguments) && call.server().statistics().latencyEvents().forget(event)) {
        forgotten++;
      }
    }
    reply.integer(forgotten);
  }

  private static void graph(Call call, Request arguments, Reply reply) {
    String event = arguments.excerpt(2);
    History history = histories(call).get(event);
    if (history == null) {
      throw new ErrorReply("ERR No samples available for event '" + event + "'");
    }
    reply.verbatim(LatencyReport.graph(event, history, call.nowMillis() / 1000));
  }

  private static void doctor(Call call, Request arguments, Reply reply) {
    reply.verbatim(LatencyReport.advice(histories(call), call.server().statistics().policy()));
  }

  private static void histograms(Call call, Request arguments, Reply reply) {
    var histograms = new LinkedHashMap<String, Histogram>();
    for (KnownCommand known : call.server().commands().byId()) {
      String name = known.command().name();
      if (isNamed(name, arguments) || isNamed(name.split("\\|", 2)[0], arguments)) {
        Histogram histogram = call.server().statistics().total(known.id(), true).histogram();
        if (histogram != null) {
          histograms.put(name, histogram);
        }
      }
    }
    reply.map(histograms.size());
    histograms.forEach((name, histogram) -> {
      reply.bulk(name);
      reply.map(2);
      reply.field("calls", histogram.getTotalCount());
      reply.bulk("histogram_usec");
      replyBuckets(histogram, reply);
    });
  }

  /// Each bucket is twice as wide as the last, and counts the earlier ones too.
  private static void replyBuckets(Histogram histogram, Reply reply) {
    var callsByMicros = new LinkedHashMap<Long, Long>();
    for (HistogramIterationValue bucket :
        histogram.logarithmicBucketValues(FIRST_BUCKET_NANOS, 2)) {
      if (bucket.getCountAddedInThisIterationStep() > 0) {
        long micros = histogram.highestEquivalentValue(bucket.getValueIteratedTo() + 1) / 1000;
        callsByMicros.put(micros, bucket.getTotalCountToThisValue());
      }
    }
    reply.map(callsByMicros.size());
    callsByMicros.forEach((micros, calls) -> {
      reply.integer(micros);
      reply.integer(calls);
    });
  }

  /// Naming none names all.
  private static boolean isNamed(String name, Request arguments) {
    for (int i = 2; i < arguments.count(); i++) {
      if (arguments.is(i, name)) {
        return true;
      }
    }
    return arguments.count() == 2;
  }

  private static Map<String, History> histories(Call call) {
    return call.server().statistics().latencyEvents().histories();
  }
}
