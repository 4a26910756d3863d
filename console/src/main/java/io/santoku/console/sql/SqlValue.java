package io.santoku.console.sql;

import io.santoku.redis.client.Answer;
import io.santoku.redis.client.Literals;
import org.jspecify.annotations.Nullable;

/// One value of a row. It is always text, since JSON would round a large integer.
///
/// @param text for binary data, a literal such as `X'FF'`
/// @param unpacked what binary data says, if it is the MessagePack of a small array or map
record SqlValue(SqlValueKind kind, String text, @Nullable String unpacked) {
  enum SqlValueKind {
    NULL,
    BOOLEAN,
    NUMBER,
    TEXT,
    BINARY,
    COLLECTION
  }

  /// Each byte may become an object.
  private static final int MAX_UNPACKED_BYTES = 64 << 10;

  static SqlValue of(Answer answer) {
    return switch (answer) {
      case Answer.Nil _ -> literal(SqlValueKind.NULL, answer);
      case Answer.Truth _ -> literal(SqlValueKind.BOOLEAN, answer);
      case Answer.Whole _, Answer.Real _ -> literal(SqlValueKind.NUMBER, answer);
      case Answer.Sequence _, Answer.Pairs _ -> literal(SqlValueKind.COLLECTION, answer);
      case Answer.Bulk(byte[] bytes) when !Literals.isText(bytes) ->
          new SqlValue(
              SqlValueKind.BINARY,
              Literals.of(bytes),
              bytes.length <= MAX_UNPACKED_BYTES ? Literals.ofPacked(bytes) : null);
      default -> new SqlValue(SqlValueKind.TEXT, answer.text(), null);
    };
  }

  private static SqlValue literal(SqlValueKind kind, Answer answer) {
    return new SqlValue(kind, Literals.of(answer), null);
  }
}
