package io.santoku.redis.zset;

import io.santoku.engine.SetValue;
import io.santoku.engine.SortedSetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;

/// The members and scores that a union, intersection or difference has come to. Each event loop
/// reuses one, and closing it empties it.
///
/// A sorted set keeps no -0, but weights readily produce it and Redis's reply shows it. So the
/// members that have it are noted on the side.
final class Result implements AutoCloseable {
  private final SortedSetValue members;
  private final SetValue negativeZeros;

  private Result(Call call) {
    members = new SortedSetValue(call.transaction());
    negativeZeros = new SetValue(call.transaction());
  }

  /// The caller must close it.
  static Result empty(Call call) {
    return call.local(Result.class, Result::new);
  }

  boolean isEmpty() {
    return members.isEmpty();
  }

  void put(Slice member, double score) {
    members.put(member, score, Cause.NONE);
    if (Double.compare(score, -0.0) == 0) {
      negativeZeros.add(member, Cause.NONE);
    } else if (!negativeZeros.isEmpty()) {
      negativeZeros.remove(member, Cause.NONE);
    }
  }

  /// Combines a score with the one that the member has, if it has one.
  void merge(Slice member, double score, Aggregate aggregate) {
    put(member, members.find(member) ? aggregate.combine(score(), score) : score);
  }

  void remove(Slice member) {
    members.remove(member, Cause.NONE);
  }

  void reply(Call call, Listing listing) {
    listing.begin(call, members.size());
    for (boolean more = members.first(); more; more = members.next()) {
      listing.add(call, members.name(), score());
    }
  }

  void store(Call call, int index, Cause cause) {
    SortedSets.store(call, members, index, cause);
  }

  @Override
  public void close() {
    members.close();
    negativeZeros.close();
  }

  private double score() {
    return members.score() == 0 && negativeZeros.find(members.name()) ? -0.0 : members.score();
  }
}
