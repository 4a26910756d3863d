package io.santoku.redis.zset;

import io.santoku.engine.SortedSetValue;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.DoubleText;
import io.santoku.redis.protocol.Reply;

/// The forms in which a reply lists members.
enum Listing {
  MEMBERS,
  /// Member, score, member, score.
  ALTERNATING,
  /// An array for each member and its score.
  PAIRS;

  /// The usual form, which with scores depends on the version of RESP.
  static Listing of(Reply reply, boolean withScores) {
    if (!withScores) {
      return MEMBERS;
    }
    return reply.version() == 2 ? ALTERNATING : PAIRS;
  }

  /// Replies with `count` members in a row, after skipping some from one end.
  void reply(Call call, SortedSetValue set, End from, long skipped, long count) {
    begin(call, count);
    if (count > 0) {
      from.seek(set, skipped);
    }
    for (long i = 0; i < count; i++, from.step(set)) {
      add(call, set.name(), set.score());
    }
  }

  void begin(Call call, long count) {
    call.client().reply.array(this == ALTERNATING ? 2 * count : count);
  }

  void add(Call call, Slice member, double score) {
    Reply reply = call.client().reply;
    if (this == PAIRS) {
      reply.array(2);
    }
    reply.bulk(member);
    if (this != MEMBERS) {
      DoubleText.reply(call, score);
    }
  }
}
