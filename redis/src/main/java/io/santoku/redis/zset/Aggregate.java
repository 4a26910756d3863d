package io.santoku.redis.zset;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.Locale;

/// How the weighted scores that a member has in several sets become one.
enum Aggregate {
  SUM,
  MIN,
  MAX,
  /// The sum of the weights alone.
  COUNT;

  static Aggregate at(Request arguments, int index) {
    for (Aggregate aggregate : values()) {
      if (arguments.is(index, aggregate.name().toLowerCase(Locale.ROOT))) {
        return aggregate;
      }
    }
    throw ErrorReply.syntax();
  }

  /// What Redis makes of zero times infinity, and of the sum of opposite infinities.
  static double zeroIfNaN(double score) {
    return Double.isNaN(score) ? 0 : score;
  }

  /// It may be NaN.
  double weigh(double score, double weight) {
    return this == COUNT ? weight : score * weight;
  }

  /// Unlike [Math#min] and [Math#max], this ignores NaN and takes -0 and 0 for equal.
  double combine(double soFar, double next) {
    return switch (this) {
      case SUM, COUNT -> zeroIfNaN(soFar + next);
      case MIN -> next < soFar ? next : soFar;
      case MAX -> next > soFar ? next : soFar;
    };
  }
}
