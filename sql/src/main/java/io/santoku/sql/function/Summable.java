package io.santoku.sql.function;

import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;

/// An accumulator that can take over what another of its kind has added up, in any order.
public interface Summable extends Accumulator {
  void writeSummary(MessageWriter out);

  void addSummary(MessageReader in);
}
