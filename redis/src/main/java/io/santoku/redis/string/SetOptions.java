package io.santoku.redis.string;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.data.Expiry;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import org.jspecify.annotations.Nullable;

/// The options of `SET` and `MSETEX`. Each event loop reuses one.
final class SetOptions implements AutoCloseable {
  private boolean ifAbsent;
  private boolean ifPresent;
  private boolean returnsOld;
  private boolean keepsDeadline;
  private @Nullable Comparison comparison;
  private int operandIndex;
  private long deadline;

  private SetOptions() {}

  static SetOptions ofSet(Call call, Request arguments) {
    return local(call).parse(call, arguments, 3, true);
  }

  static SetOptions ofMsetex(Call call, Request arguments, int first) {
    return local(call).parse(call, arguments, first, false);
  }

  boolean returnsOld() {
    return returnsOld;
  }

  boolean isConditional() {
    return ifAbsent || ifPresent || comparison != null;
  }

  /// Whether the conditions let this key be written.
  boolean allow(Entry entry, Request arguments) {
    return (entry.exists() ? !ifAbsent : !ifPresent)
        && (comparison == null || comparison.holds(entry, arguments, operandIndex));
  }

  boolean deadlineHasCome(Call call) {
    return deadline != NO_DEADLINE && call.transaction().isDue(deadline);
  }

  void store(Entry entry, Slice value) {
    if (deadline == NO_DEADLINE) {
      entry.setString(value, keepsDeadline ? entry.deadline() : NO_DEADLINE, Cause.SET);
    } else {
      Strings.setExpiring(entry, value, deadline, Cause.SET);
    }
  }

  /// Unlike `SET`, Redis's `MSETEX` announces a deadline ahead of its value.
  void storeAmongSeveral(Entry entry, Slice value) {
    if (deadline == NO_DEADLINE) {
      store(entry, value);
    } else {
      entry.setString(value, deadline, Cause.EXPIRE);
      entry.note(Cause.SET);
    }
  }

  @Override
  public void close() {}

  private static SetOptions local(Call call) {
    return call.local(SetOptions.class, _ -> new SetOptions());
  }

  /// An option may be repeated, but not joined by a rival.
  private SetOptions parse(Call call, Request arguments, int first, boolean forOneKey) {
    ifAbsent = false;
    ifPresent = false;
    returnsOld = false;
    keepsDeadline = false;
    comparison = null;
    Expiry expiry = null;
    int amountIndex = 0;
    for (int i = first; i < arguments.count(); i++) {
      Expiry named = Expiry.optionAt(arguments, i);
      if (named != null && !keepsDeadline && (expiry == null || expiry == named)) {
        expiry = named;
        amountIndex = ++i;
      } else if (arguments.is(i, "nx") && !ifPresent) {
        ifAbsent = true;
      } else if (arguments.is(i, "xx") && !ifAbsent) {
        ifPresent = true;
      } else if (arguments.is(i, "get") && forOneKey) {
        returnsOld = true;
      } else if (arguments.is(i, "keepttl") && expiry == null) {
        keepsDeadline = true;
      } else if (forOneKey && accepts(Comparison.optionAt(arguments, i))) {
        comparison = Comparison.optionAt(arguments, i);
        operandIndex = ++i;
      } else {
        throw ErrorReply.syntax();
      }
    }
    deadline =
        expiry == null
            ? NO_DEADLINE
            : expiry.positiveDeadline(
                arguments.integer(amountIndex), call, forOneKey ? "set" : "msetex");
    return this;
  }

  private boolean accepts(@Nullable Comparison named) {
    return named != null && !ifAbsent && !ifPresent && (comparison == null || comparison == named);
  }
}
