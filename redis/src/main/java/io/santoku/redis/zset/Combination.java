package io.santoku.redis.zset;

import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.Arrays;

/// Computes a union, an intersection or a difference.
///
/// Scores are combined from the smallest operand up, as in Redis, since the rounding of a sum
/// depends on its order.
final class Combination {
  private final Operands operands;
  private final double[] weights;
  private Aggregate aggregate = Aggregate.SUM;
  private boolean withScores;

  /// Reads the options that follow the keys.
  Combination(Operands operands, Request arguments, boolean takesWeights, boolean replies) {
    this.operands = operands;
    this.weights = new double[operands.count()];
    Arrays.fill(weights, 1);
    for (int i = operands.end(); i < arguments.count(); i++) {
      if (takesWeights && i + weights.length < arguments.count() && arguments.is(i, "weights")) {
        for (int number = 0; number < weights.length; number++) {
          weights[number] = arguments.floating(++i, "ERR weight value is not a float");
        }
      } else if (takesWeights && arguments.isFollowed(i, "aggregate")) {
        aggregate = Aggregate.at(arguments, ++i);
      } else if (replies && arguments.is(i, "withscores")) {
        withScores = true;
      } else {
        throw ErrorReply.syntax();
      }
    }
  }

  /// The size of an intersection, counted no further than a limit.
  static long countCommon(Operands operands, long limit) {
    int[] order = operands.bySize();
    Operand smallest = operands.toWalk(order[0]);
    long common = 0;
    for (boolean more = smallest.first(); more && common < limit; more = smallest.next()) {
      int holders = 1;
      while (holders < order.length && operands.get(order[holders]).find(smallest.member())) {
        holders++;
      }
      common += holders == order.length ? 1 : 0;
    }
    return common;
  }

  boolean withScores() {
    return withScores;
  }

  void unite(Result result) {
    for (int number : operands.bySize()) {
      Operand operand = operands.get(number);
      for (boolean more = operand.first(); more; more = operand.next()) {
        result.merge(operand.member(), Aggregate.zeroIfNaN(weigh(operand, number)), aggregate);
      }
    }
  }

  void intersect(Result result) {
    int[] order = operands.bySize();
    Operand smallest = operands.toWalk(order[0]);
    for (boolean more = smallest.first(); more; more = smallest.next()) {
      double score = scoreInAll(smallest, order);
      if (!Double.isNaN(score)) {
        result.put(smallest.member(), score);
      }
    }
  }

  /// Either looks each member of the first operand up in the others, or takes each of theirs out of
  /// a copy of it, whichever has fewer steps.
  void subtract(Result result) {
    Operand first = operands.toWalk(0);
    long allMembers = 0;
    for (int number = 0; number < operands.count(); number++) {
      allMembers += operands.get(number).size();
    }
    // A lookup costs less than half as much as a change to the result.
    boolean looksUp = first.size() * (operands.count() - 1) <= 2 * allMembers;
    for (boolean more = first.first(); more; more = first.next()) {
      if (!looksUp || !isInLaterOperand(first.member())) {
        result.put(first.member(), first.score());
      }
    }
    if (!looksUp) {
      removeLaterOperands(result);
    }
  }

  /// NaN unless every operand has the member that the smallest is at.
  private double scoreInAll(Operand smallest, int[] order) {
    double score = Aggregate.zeroIfNaN(weigh(smallest, order[0]));
    for (int place = 1; place < order.length; place++) {
      Operand other = operands.get(order[place]);
      if (!other.find(smallest.member())) {
        return Double.NaN;
      }
      score = aggregate.combine(score, weigh(other, order[place]));
    }
    return score;
  }

  private boolean isInLaterOperand(Slice member) {
    for (int number = 1; number < operands.count(); number++) {
      if (operands.get(number).find(member)) {
        return true;
      }
    }
    return false;
  }

  private void removeLaterOperands(Result result) {
    for (int number = 1; number < operands.count() && !result.isEmpty(); number++) {
      Operand operand = operands.get(number);
      for (boolean more = operand.first(); more; more = operand.next()) {
        result.remove(operand.member());
      }
    }
  }

  private double weigh(Operand operand, int number) {
    return aggregate.weigh(operand.score(), weights[number]);
  }
}
