package io.santoku.redis.command;

import io.santoku.redis.protocol.Request;
import java.util.function.ToIntFunction;

/// Which arguments of a request are keys: those from [#first] to [#last], every [#step]. The range
/// is empty if the request does not have them, and no request makes it throw.
public sealed interface KeyRange {
  KeyUse use();

  int first(Request request);

  int last(Request request);

  default int step() {
    return 1;
  }

  /// Whether the request promises keys that it does not have.
  default boolean isMalformed(Request request) {
    return false;
  }

  /// Keys at known places. A negative `to` counts from the end.
  record Fixed(int from, int to, int step, KeyUse use) implements KeyRange {
    @Override
    public int first(Request request) {
      return from;
    }

    @Override
    public int last(Request request) {
      return to < 0 ? request.count() + to : to;
    }
  }

  /// Keys that follow their number.
  record Counted(int countIndex, int step, KeyUse use) implements KeyRange {
    @Override
    public int first(Request request) {
      return countIndex + 1;
    }

    @Override
    public int last(Request request) {
      return (int) Math.min(promisedLast(request), request.count() - 1);
    }

    @Override
    public boolean isMalformed(Request request) {
      long last = promisedLast(request);
      return last <= countIndex || last >= request.count();
    }

    private long promisedLast(Request request) {
      long count = request.isInteger(countIndex) ? request.integer(countIndex) : 0;
      return countIndex + 1 + (Math.clamp(count, 0, Request.MAX_ARGUMENTS) - 1L) * step;
    }
  }

  /// One key after a keyword, or the first half of all that follows it.
  ///
  /// The keyword may be repeated, or be another option's value. Locks and permissions must cover
  /// the keys that the handler uses, so the command's own grammar says which occurrence counts.
  ///
  /// @param searchFrom where clients are told to start looking
  /// @param finder gives the keyword's index, or zero
  record AfterKeyword(
      String keyword, int searchFrom, ToIntFunction<Request> finder, boolean halfOfRest, KeyUse use)
      implements KeyRange {
    @Override
    public int first(Request request) {
      return finder.applyAsInt(request) + 1;
    }

    @Override
    public int last(Request request) {
      int at = finder.applyAsInt(request);
      int rest = request.count() - 1 - at;
      return at == 0 || rest == 0 ? 0 : at + (halfOfRest ? rest / 2 : 1);
    }
  }

  /// All that follows a keyword, which only the command's own grammar can find. If the request has
  /// it, these are its only keys.
  ///
  /// @param finder gives the keyword's index, or zero
  record Trailing(String keyword, ToIntFunction<Request> finder, KeyUse use) implements KeyRange {
    @Override
    public int first(Request request) {
      return finder.applyAsInt(request) + 1;
    }

    @Override
    public int last(Request request) {
      return first(request) == 1 ? 0 : request.count() - 1;
    }
  }

  /// At most one key, which only the command's own grammar can find. Zero stands for none.
  record Found(ToIntFunction<Request> finder, KeyUse use) implements KeyRange {
    @Override
    public int first(Request request) {
      return Math.max(last(request), 1);
    }

    @Override
    public int last(Request request) {
      return finder.applyAsInt(request);
    }
  }
}
