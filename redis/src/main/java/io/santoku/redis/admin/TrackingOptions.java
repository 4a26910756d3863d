package io.santoku.redis.admin;

import io.santoku.network.Network;
import io.santoku.redis.command.Client;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.tracking.Tracking;
import io.santoku.redis.tracking.TrackingMode;
import io.santoku.redis.tracking.TrackingMode.Keys;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The options of `CLIENT TRACKING`, and whether they fit each other and what the client has.
final class TrackingOptions {
  /// Each is compared with every other.
  private static final int MAX_PREFIXES = 4096;

  private final List<String> prefixes = new ArrayList<>();
  private long redirectId;
  private boolean broadcasts;
  private boolean optsIn;
  private boolean optsOut;
  private boolean skipsOwnWrites;

  TrackingOptions(Request arguments, Network network) {
    for (int i = 3; i < arguments.count(); i++) {
      if (arguments.isFollowed(i, "redirect")) {
        readRedirect(arguments, ++i, network);
      } else if (arguments.isFollowed(i, "prefix")) {
        readPrefix(arguments, ++i);
      } else if (arguments.is(i, "bcast")) {
        broadcasts = true;
      } else if (arguments.is(i, "optin")) {
        optsIn = true;
      } else if (arguments.is(i, "optout")) {
        optsOut = true;
      } else if (arguments.is(i, "noloop")) {
        skipsOwnWrites = true;
      } else {
        throw ErrorReply.syntax();
      }
    }
  }

  /// The mode asked for, by a client that is now in `current`.
  TrackingMode modeAfter(@Nullable TrackingMode current) {
    Keys before = current == null ? null : current.keys();
    if (!broadcasts && !prefixes.isEmpty()) {
      throw new ErrorReply("ERR PREFIX option requires BCAST mode to be enabled");
    }
    if (before != null && broadcasts != (before == Keys.BROADCAST)) {
      throw cannotSwitch("BCAST mode on/off");
    }
    if (broadcasts && (optsIn || optsOut)) {
      throw new ErrorReply("ERR OPTIN and OPTOUT are not compatible with BCAST");
    }
    if (optsIn && optsOut) {
      throw new ErrorReply("ERR You can't specify both OPTIN mode and OPTOUT mode");
    }
    if ((optsIn && before == Keys.OPT_OUT) || (optsOut && before == Keys.OPT_IN)) {
      throw cannotSwitch("OPTIN/OPTOUT mode");
    }
    return new TrackingMode(keys(), redirectId, skipsOwnWrites);
  }

  /// The prefixes to add to those that a client has.
  List<String> prefixesBeside(List<String> existing) {
    for (int i = 0; i < prefixes.size(); i++) {
      checkApart(prefixes.get(i), existing, "an existing");
      checkApart(prefixes.get(i), prefixes.subList(i + 1, prefixes.size()), "another provided");
    }
    return broadcasts && prefixes.isEmpty() ? List.of("") : prefixes;
  }

  private Keys keys() {
    if (optsIn || optsOut) {
      return optsIn ? Keys.OPT_IN : Keys.OPT_OUT;
    }
    return broadcasts ? Keys.BROADCAST : Keys.READ;
  }

  private void readRedirect(Request arguments, int index, Network network) {
    if (redirectId != 0) {
      throw new ErrorReply("ERR A client can only redirect to a single other client");
    }
    redirectId = arguments.integer(index);
    if (Client.withId(network, redirectId) == null) {
      throw new ErrorReply("ERR The client ID you want redirect to does not exist");
    }
  }

  private void readPrefix(Request arguments, int index) {
    if (prefixes.size() == MAX_PREFIXES || arguments.length(index) > Tracking.MAX_PREFIX_BYTES) {
      throw new ErrorReply(
          "ERR a command can give at most %d prefixes of up to %d bytes"
              .formatted(MAX_PREFIXES, Tracking.MAX_PREFIX_BYTES));
    }
    prefixes.add(arguments.text(index));
  }

  private static void checkApart(String prefix, List<String> others, String kind) {
    for (String other : others) {
      if (prefix.startsWith(other) || other.startsWith(prefix)) {
        throw new ErrorReply(
            "ERR Prefix '%s' overlaps with %s prefix '%s'. Prefixes for a single client must not overlap."
                .formatted(prefix, kind, other));
      }
    }
  }

  private static ErrorReply cannotSwitch(String what) {
    return new ErrorReply(
        "ERR You can't switch "
            + what
            + " before disabling tracking for this client, and then re-enabling it with a different mode.");
  }
}
