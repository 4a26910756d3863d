package io.santoku.redis.hash;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.redis.command.Call;
import io.santoku.redis.data.Expiry;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.Locale;

/// What follows the key in `HGETEX` and `HSETEX`, in any order.
///
/// @param deadline what each field's is to be: a time, `NO_DEADLINE` or [#KEEP_DEADLINE]
record AccessOptions(FieldList fields, long deadline, Requirement requirement) {
  static final long KEEP_DEADLINE = -1;

  /// What `HSETEX` asks of the fields before it sets any.
  enum Requirement {
    NONE,
    ALL_MISSING,
    ALL_PRESENT
  }

  /// How the two commands' options differ.
  enum Grammar {
    HGETEX("hgetex", 1, KEEP_DEADLINE, "persist", NO_DEADLINE),
    HSETEX("hsetex", 2, NO_DEADLINE, "keepttl", KEEP_DEADLINE);

    private final String command;
    private final int argumentsPerField;
    private final long usualDeadline;
    private final String keyword;
    private final long keywordDeadline;

    Grammar(
        String command,
        int argumentsPerField,
        long usualDeadline,
        String keyword,
        long keywordDeadline) {
      this.command = command;
      this.argumentsPerField = argumentsPerField;
      this.usualDeadline = usualDeadline;
      this.keyword = keyword;
      this.keywordDeadline = keywordDeadline;
    }
  }

  static AccessOptions parse(Call call, Request arguments, Grammar grammar) {
    FieldList fields = null;
    long deadline = grammar.usualDeadline;
    Requirement requirement = Requirement.NONE;
    for (int i = 2; i < arguments.count(); i++) {
      if (arguments.is(i, "fields")) {
        if (fields != null) {
          throw FieldList.repeated();
        }
        fields = fieldsAt(arguments, i, grammar);
        i = fields.end() - 1;
      } else if (arguments.is(i, grammar.keyword)) {
        refuseSecondDeadline(deadline, grammar);
        deadline = grammar.keywordDeadline;
      } else if (isTimeOption(arguments, i)) {
        refuseSecondDeadline(deadline, grammar);
        deadline = deadlineAt(call, arguments, i++, grammar);
      } else {
        Requirement named = requirementAt(arguments, i, grammar);
        if (requirement != Requirement.NONE) {
          throw new ErrorReply("ERR Only one of FXX or FNX arguments can be specified");
        }
        requirement = named;
      }
    }
    if (fields == null) {
      throw FieldList.missing();
    }
    return new AccessOptions(fields, deadline, requirement);
  }

  private static FieldList fieldsAt(Request arguments, int keyword, Grammar grammar) {
    if (keyword + 1 == arguments.count()) {
      throw ErrorReply.wrongArity(grammar.command);
    }
    return FieldList.amongOptions(
        arguments, keyword + 1, grammar.argumentsPerField, "ERR invalid number of fields");
  }

  private static boolean isTimeOption(Request arguments, int index) {
    return arguments.is(index, "ex")
        || arguments.is(index, "px")
        || arguments.is(index, "exat")
        || arguments.is(index, "pxat");
  }

  private static long deadlineAt(Call call, Request arguments, int option, Grammar grammar) {
    Expiry expiry = Expiry.optionAt(arguments, option);
    if (expiry == null) {
      throw new ErrorReply("ERR missing expire time");
    }
    return FieldDeadlines.at(call, arguments, option + 1, expiry, grammar.command);
  }

  private static void refuseSecondDeadline(long deadline, Grammar grammar) {
    if (deadline != grammar.usualDeadline) {
      throw new ErrorReply(
          "ERR Only one of EX, PX, EXAT, PXAT or %s arguments can be specified"
              .formatted(grammar.keyword.toUpperCase(Locale.ROOT)));
    }
  }

  private static Requirement requirementAt(Request arguments, int index, Grammar grammar) {
    if (grammar == Grammar.HSETEX && arguments.is(index, "fnx")) {
      return Requirement.ALL_MISSING;
    }
    if (grammar == Grammar.HSETEX && arguments.is(index, "fxx")) {
      return Requirement.ALL_PRESENT;
    }
    throw FieldList.stray(arguments, index);
  }
}
