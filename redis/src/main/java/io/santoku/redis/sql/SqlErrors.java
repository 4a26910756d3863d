package io.santoku.redis.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.redis.protocol.ErrorReply;

/// Puts the refusals of SQL and of spaces as Redis would.
public final class SqlErrors {
  private SqlErrors() {}

  public static ErrorReply replyTo(BoxException refusal) {
    if (refusal.code() == ErrorCode.READONLY.number()) {
      return ErrorReply.readOnlyReplica();
    } else if (refusal.code() == ErrorCode.LOADING.number()) {
      return ErrorReply.loading();
    }
    String kind = "ERR ";
    if (refusal.code() == ErrorCode.ACCESS_DENIED.number()) {
      kind = "NOPERM ";
    } else if (refusal.code() == ErrorCode.MEMORY_ISSUE.number()) {
      kind = "OOM ";
    } else if (refusal.code() == ErrorCode.WAL_IO.number()) {
      kind = "MISCONF ";
    }
    return new ErrorReply(kind + new String(refusal.text().getBytes(UTF_8), ISO_8859_1));
  }
}
