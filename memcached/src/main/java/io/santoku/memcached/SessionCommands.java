package io.santoku.memcached;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Item;
import io.santoku.memcached.request.Login;
import io.santoku.memcached.request.Outcome;
import io.santoku.memcached.request.Parser;
import io.santoku.memcached.request.Rejection;
import io.santoku.memcached.request.Report;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.stats.Counter;
import io.santoku.memcached.stats.Statistics;
import io.santoku.memcached.stats.Tally;
import io.santoku.network.Guest;
import io.santoku.network.ReplyBuffer;
import java.util.List;

/// Runs the requests that use no data, and so are served even while it is loading or paused.
final class SessionCommands {
  private final Statistics statistics;
  private final Tally tally;
  private final Item noItem = new Item();

  SessionCommands(Statistics statistics, Tally tally) {
    this.statistics = statistics;
    this.tally = tally;
  }

  /// It answers the request, or leaves it with a failure.
  void run(MemcachedSession session, Parser parser, Request request, ReplyBuffer out) {
    try {
      switch (request.operation) {
        case REFUSE -> {}
        case STATS -> request.replies.report(request, report(session.guest(), request), out);
        case LOG_IN -> {
          logIn(session.guest(), parser.readLogin(request));
          acknowledge(request, out);
        }
        case QUIT -> {
          acknowledge(request, out);
          session.connection.closeAfterReplies();
        }
        default -> acknowledge(request, out);
      }
    } catch (Rejection rejection) {
      request.refuse(rejection.failure());
    }
  }

  private void acknowledge(Request request, ReplyBuffer out) {
    request.replies.answer(request, Outcome.DONE, noItem, out);
  }

  private Report report(Guest guest, Request request) {
    List<String> arguments = List.of(request.data.toString().strip().split(" +", -1));
    String denial = guest.denial(Statistics.redisCommandFor(arguments), null);
    if (denial != null) {
      throw new Rejection(Failure.notAllowed(denial));
    }
    return statistics.answer(arguments);
  }

  private void logIn(Guest guest, Login login) {
    tally.count(Counter.AUTH_CMDS);
    if (!guest.logIn(login.user(), login.password().getBytes(ISO_8859_1))) {
      tally.count(Counter.AUTH_ERRORS);
      throw new Rejection(Failure.WRONG_PASSWORD);
    }
  }
}
