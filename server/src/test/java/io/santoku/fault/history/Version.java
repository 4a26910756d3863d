package io.santoku.fault.history;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One state of the data, with the write that made it and the reads that saw it.
///
/// @param write null for the first
record Version(@Nullable Operation write, List<Operation> reads) {
  Stream<Operation> operations() {
    return Stream.concat(Stream.ofNullable(write), reads.stream());
  }
}
