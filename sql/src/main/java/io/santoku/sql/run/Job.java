package io.santoku.sql.run;

import io.santoku.sql.Prepared;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A statement that is left to a SQL thread. Until that ends, its client sends nothing else and
/// leaves the results alone.
///
/// @param parameters null if it is only to be compiled, and its results only begun
/// @param forwarded what another node has sent, if it is not a client's
public record Job(
    Requester requester,
    String text,
    @Nullable Parameters parameters,
    Results results,
    @Nullable ShardRequest forwarded) {
  public Job(Requester requester, String text, @Nullable Parameters parameters, Results results) {
    this(requester, text, parameters, results, null);
  }

  Prepared compile(Function<String, Prepared> compiler) {
    return forwarded == null ? compiler.apply(text) : forwarded.compile(compiler);
  }
}
