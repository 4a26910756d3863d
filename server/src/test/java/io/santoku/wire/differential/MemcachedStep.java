package io.santoku.wire.differential;

import io.santoku.wire.Printable;
import java.util.function.Function;

/// Requests that belong together, in one protocol.
///
/// @param wire their bytes, given the tokens that one server has issued
/// @param isPipelined whether they may be sent along with their neighbours
record MemcachedStep(boolean isBinary, Function<CasTokens, String> wire, boolean isPipelined) {
  @Override
  public String toString() {
    return (isPipelined ? "pipelined " : "") + Printable.of(wire.apply(new CasTokens()));
  }
}
