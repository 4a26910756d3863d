package io.santoku.redis.hash;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;

/// What follows the time in `HEXPIRE` and its kin, in any order.
record ExpireOptions(FieldList fields, Condition condition) {
  /// Which fields may be given a deadline. Having none counts as having the latest of all.
  enum Condition {
    ALWAYS,
    IF_NONE,
    IF_ANY,
    IF_LATER,
    IF_SOONER;

    boolean allows(long current, long wanted) {
      boolean hasDeadline = current != NO_DEADLINE;
      return switch (this) {
        case ALWAYS -> true;
        case IF_NONE -> !hasDeadline;
        case IF_ANY -> hasDeadline;
        case IF_LATER -> hasDeadline && wanted > current;
        case IF_SOONER -> !hasDeadline || wanted < current;
      };
    }
  }

  static ExpireOptions parse(Request arguments) {
    FieldList fields = null;
    Condition condition = Condition.ALWAYS;
    boolean conflicts = false;
    for (int i = 3; i < arguments.count(); i++) {
      if (!arguments.is(i, "fields")) {
        Condition named = conditionAt(arguments, i);
        conflicts |= condition != Condition.ALWAYS && condition != named;
        condition = named;
      } else if (fields == null) {
        fields = fieldsAt(arguments, i);
        i = fields.end() - 1;
      } else {
        throw FieldList.repeated();
      }
    }
    if (fields == null) {
      throw FieldList.missing();
    }
    if (conflicts) {
      throw new ErrorReply("ERR Multiple condition flags specified");
    }
    return new ExpireOptions(fields, condition);
  }

  private static FieldList fieldsAt(Request arguments, int keyword) {
    if (keyword + 2 >= arguments.count()) {
      throw new ErrorReply("ERR FIELDS requires at least numfields and one field argument");
    }
    return FieldList.amongOptions(
        arguments, keyword + 1, 1, "ERR Parameter `numFields` should be greater than 0");
  }

  private static Condition conditionAt(Request arguments, int index) {
    if (arguments.is(index, "nx")) {
      return Condition.IF_NONE;
    } else if (arguments.is(index, "xx")) {
      return Condition.IF_ANY;
    } else if (arguments.is(index, "gt")) {
      return Condition.IF_LATER;
    } else if (arguments.is(index, "lt")) {
      return Condition.IF_SOONER;
    }
    throw FieldList.stray(arguments, index);
  }
}
