package io.santoku.sql.run;

import io.santoku.sql.Prepared;
import org.jspecify.annotations.Nullable;

/// A request's parameters, which get their places and types once its statement is compiled.
public interface Parameters {
  @Nullable Object[] bind(Prepared statement);
}
