package io.santoku.engine.space;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.Messages;
import org.jspecify.annotations.Nullable;

/// A shard's answer to an offer of versions. It only tells of what has committed.
///
/// @param isOpen whether it awaits the verdict on version `number`
/// @param refusal of the version after that
record ShardProgress(long number, boolean isOpen, @Nullable BoxException refusal) {
  /// It says no more than that the shard is at work.
  static final ShardProgress UNKNOWN = new ShardProgress(0, false, null);

  static ShardProgress of(byte[] encoded) {
    Row row = Row.of(encoded);
    return new ShardProgress(
        row.integer(0),
        row.flag(1),
        row.fields().size() > 2 ? new BoxException((int) row.integer(2), row.text(3)) : null);
  }

  byte[] encode() {
    return refusal == null
        ? Messages.tuple(number, isOpen)
        : Messages.tuple(number, isOpen, refusal.code(), refusal.text());
  }

  /// The last version of which it needs to hear no more.
  long settled() {
    return isOpen ? number - 1 : number;
  }
}
