package io.santoku.redis.admin;

import static io.santoku.redis.admin.ClientCommands.client;

import io.santoku.redis.command.Call;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.tracking.Tracker;
import io.santoku.redis.tracking.TrackingMode;
import io.santoku.redis.tracking.TrackingMode.Keys;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The parts of `CLIENT` for client-side caching.
final class TrackingCommands {
  static final List<Command> ALL =
      List.of(
          client(
                  "TRACKING (ON|OFF) [REDIRECT client-id] [PREFIX prefix...] [BCAST] [OPTIN] [OPTOUT] [NOLOOP]",
                  -3,
                  "Has this client told when keys that it may have cached change.")
              .notOnRouter("other nodes serve its reads")
              .handledBy(TrackingCommands::tracking),
          client("CACHING (YES|NO)", 3, "Says whether to track the keys of the next command.")
              .handledBy(TrackingCommands::caching),
          client("GETREDIR", 2, "Returns the client that is told of this one's keys.")
              .handledBy((call, _, reply) -> reply.integer(redirectOf(call.client()))),
          client("TRACKINGINFO", 2, "Describes this client's tracking.")
              .handledBy(TrackingCommands::describe));

  private TrackingCommands() {}

  /// Zero if the client is told itself, and -1 if it has tracking off.
  static long redirectOf(Client client) {
    TrackingMode mode = modeOf(client);
    return mode == null ? -1 : mode.redirectId();
  }

  private static void tracking(Call call, Request arguments, Reply reply) {
    Client client = call.client();
    var options = new TrackingOptions(arguments, call.server().network());
    if (arguments.is(2, "on")) {
      TrackingMode mode = options.modeAfter(modeOf(client));
      Tracker tracker = client.tracker();
      client.startTracking(
          mode, options.prefixesBeside(tracker == null ? List.of() : tracker.prefixes()));
    } else if (arguments.is(2, "off")) {
      client.stopTracking();
    } else {
      throw ErrorReply.syntax();
    }
    reply.ok();
  }

  private static void caching(Call call, Request arguments, Reply reply) {
    Tracker tracker = call.client().tracker();
    TrackingMode mode = modeOf(call.client());
    if (tracker == null || mode == null) {
      throw new ErrorReply(
          "ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled");
    }
    boolean caches = arguments.is(2, "yes");
    if (!caches && !arguments.is(2, "no")) {
      throw ErrorReply.syntax();
    }
    if (mode.keys() != (caches ? Keys.OPT_IN : Keys.OPT_OUT)) {
      throw new ErrorReply(
          "ERR CLIENT CACHING %s is only valid when tracking is enabled in %s mode."
              .formatted(caches ? "YES" : "NO", caches ? "OPTIN" : "OPTOUT"));
    }
    tracker.makeException();
    reply.ok();
  }

  private static void describe(Call call, Request arguments, Reply reply) {
    Tracker tracker = call.client().tracker();
    TrackingMode mode = modeOf(call.client());
    List<String> flags = tracker == null || mode == null ? List.of("off") : flagsOf(tracker, mode);
    List<String> prefixes = tracker == null ? List.of() : tracker.prefixes();
    reply.map(3);
    reply.bulk("flags");
    reply.set(flags.size());
    flags.forEach(reply::bulk);
    reply.bulk("redirect");
    reply.integer(redirectOf(call.client()));
    reply.bulk("prefixes");
    reply.array(prefixes.size());
    prefixes.forEach(reply::bulk);
  }

  private static List<String> flagsOf(Tracker tracker, TrackingMode mode) {
    var flags = new ArrayList<>(List.of("on"));
    switch (mode.keys()) {
      case READ -> {}
      case BROADCAST -> flags.add("bcast");
      case OPT_IN -> flags.add("optin");
      case OPT_OUT -> flags.add("optout");
    }
    if (tracker.makesException()) {
      flags.add(mode.keys() == Keys.OPT_IN ? "caching-yes" : "caching-no");
    }
    if (mode.skipsOwnWrites()) {
      flags.add("noloop");
    }
    if (tracker.isRedirectBroken()) {
      flags.add("broken_redirect");
    }
    return flags;
  }

  private static @Nullable TrackingMode modeOf(Client client) {
    Tracker tracker = client.tracker();
    return tracker == null ? null : tracker.mode();
  }
}
