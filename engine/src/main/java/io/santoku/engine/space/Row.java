package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// A row of a system space, which has been checked against that space's format.
public record Row(List<?> fields) {
  public static Row of(byte[] tuple) {
    return new Row((List<?>) Objects.requireNonNull(Messages.decode(tuple)));
  }

  public int id(int field) {
    if (fields.get(field) instanceof Long number && number >= 0 && number <= Integer.MAX_VALUE) {
      return number.intValue();
    }
    throw ErrorCode.FIELD_TYPE.with(field + 1, "unsigned");
  }

  public long integer(int field) {
    if (fields.get(field) instanceof Long number) {
      return number;
    }
    throw ErrorCode.FIELD_TYPE.with(field + 1, "integer");
  }

  public boolean flag(int field) {
    return Boolean.TRUE.equals(fields.get(field));
  }

  public String text(int field) {
    return String.valueOf(fields.get(field));
  }

  public List<?> list(int field) {
    return (List<?>) Objects.requireNonNull(fields.get(field));
  }

  public Map<?, ?> map(int field) {
    return (Map<?, ?>) Objects.requireNonNull(fields.get(field));
  }
}
