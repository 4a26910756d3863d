package io.santoku.redis.stream;

import io.santoku.engine.stream.References;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import org.jspecify.annotations.Nullable;

/// How `XADD` or `XTRIM` is asked to trim, and the trimming.
final class TrimOptions {
  static final String REFERENCES_SYNTAX = "[KEEPREF | DELREF | ACKED]";
  static final String SYNTAX = "(MAXLEN | MINID) [= | ~] threshold [LIMIT count]";

  private static final long NOT_GIVEN = -1;
  private static final long NO_LIMIT = 0;

  /// Without a `LIMIT`, an approximate trim removes at most this many times the most entries of a
  /// node, which are taken to be as many again if they have no limit themselves.
  private static final long USUAL_NODES = 100;

  private enum Threshold {
    NONE,
    MAX_LENGTH,
    MIN_ID
  }

  private final StreamId minId = new StreamId();
  private Threshold threshold = Threshold.NONE;
  private long maxLength;
  private boolean isApproximate;
  private long limit;
  private @Nullable References references;

  /// The policy that an argument names, or null.
  static @Nullable References referencesAt(Request arguments, int index) {
    if (arguments.is(index, "keepref")) {
      return References.KEEP;
    }
    if (arguments.is(index, "delref")) {
      return References.DELETE;
    }
    return arguments.is(index, "acked") ? References.RESPECT : null;
  }

  TrimOptions clear() {
    threshold = Threshold.NONE;
    isApproximate = false;
    limit = NOT_GIVEN;
    references = null;
    return this;
  }

  /// Reads one option, and returns the index after it, or this index if it is none of these.
  int parseOne(Request arguments, int index) {
    if (arguments.isFollowed(index, "maxlen")) {
      int at = beginThreshold(Threshold.MAX_LENGTH, arguments, index + 1);
      maxLength = notNegative(arguments.integer(at), "MAXLEN");
      return at + 1;
    }
    if (arguments.isFollowed(index, "minid")) {
      int at = beginThreshold(Threshold.MIN_ID, arguments, index + 1);
      Ids.parse(arguments, at, minId);
      return at + 1;
    }
    if (arguments.isFollowed(index, "limit")) {
      limit = notNegative(arguments.integer(index + 1), "LIMIT");
      return index + 2;
    }
    if (references == null) {
      references = referencesAt(arguments, index);
      return references == null ? index : index + 1;
    }
    return index;
  }

  /// Checks that the options go together.
  void check(boolean needsThreshold) {
    if (threshold == Threshold.NONE && limit > 0) {
      throw syntax("LIMIT cannot be used without specifying a trimming strategy");
    }
    if (threshold == Threshold.NONE && needsThreshold) {
      throw syntax("XTRIM must be called with a trimming strategy");
    }
    if (limit != NOT_GIVEN && !isApproximate) {
      throw syntax("LIMIT cannot be used without the special ~ option");
    }
  }

  /// Trims the open stream, and returns how many entries went.
  long apply(Streams streams) {
    StreamValue stream = streams.stream;
    long excess =
        switch (threshold) {
          case NONE -> 0;
          case MAX_LENGTH -> stream.length() - maxLength;
          case MIN_ID -> stream.countBefore(minId);
        };
    if (excess <= 0) {
      return 0;
    }
    References policy = references == null ? References.KEEP : references;
    // To reach a length, later entries go in the place of those that must stay.
    long candidates = threshold == Threshold.MAX_LENGTH ? stream.length() : excess;
    long maxCount = isApproximate ? approximate(excess, policy, streams) : excess;
    return streams.removals.trim(candidates, maxCount, policy);
  }

  /// As in Redis, a policy that looks at each entry anyway may stop within a node.
  private long approximate(long excess, References policy, Streams streams) {
    long nodeSize = Nodes.entriesPerNode(streams);
    long allowed = Nodes.wholeWithin(maxCount(streams), nodeSize, streams.stream);
    return Math.min(
        allowed,
        policy == References.KEEP ? Nodes.wholeWithin(excess, nodeSize, streams.stream) : excess);
  }

  private long maxCount(Streams streams) {
    if (limit != NOT_GIVEN) {
      return limit == NO_LIMIT ? Long.MAX_VALUE : limit;
    }
    long step = streams.call.server().store().encodings().streamTrimStep();
    return USUAL_NODES * (step == 0 ? USUAL_NODES : Math.min(step, Integer.MAX_VALUE));
  }

  /// Returns the index of the threshold itself.
  private int beginThreshold(Threshold kind, Request arguments, int index) {
    if (threshold != Threshold.NONE) {
      throw syntax("MAXLEN and MINID options at the same time are not compatible");
    }
    threshold = kind;
    isApproximate = arguments.isFollowed(index, "~");
    return isApproximate || arguments.isFollowed(index, "=") ? index + 1 : index;
  }

  private static long notNegative(long number, String option) {
    if (number < 0) {
      throw new ErrorReply("ERR The " + option + " argument must be >= 0.");
    }
    return number;
  }

  private static ErrorReply syntax(String problem) {
    return new ErrorReply("ERR syntax error, " + problem);
  }
}
