package io.santoku.redis.bitmap;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.Locale;

/// The ways in which `BITOP` combines strings.
///
/// Sources are folded into the result one at a time, from the last to the first, because some
/// operations set the first against the union of the others.
enum BitOperation {
  AND,
  OR,
  XOR,
  NOT,
  /// In the first, and in none of the others.
  DIFF,
  /// In one of the others, and not in the first.
  DIFF1,
  /// In the first, and in one of the others.
  ANDOR,
  /// In exactly one.
  ONE;

  private static final BitOperation[] ALL = values();

  private final String keyword = name().toLowerCase(Locale.ROOT);

  static BitOperation at(Request arguments, int index) {
    for (BitOperation operation : ALL) {
      if (arguments.is(index, operation.keyword)) {
        return operation;
      }
    }
    throw ErrorReply.syntax();
  }

  void checkSourceCount(int count) {
    if (this == NOT && count != 1) {
      throw new ErrorReply("ERR BITOP NOT must be called with a single source key.");
    }
    if (singlesOutFirst() && count < 2) {
      throw new ErrorReply("ERR BITOP " + this + " must be called with at least two source keys.");
    }
  }

  /// Folds a source into a result of whole words, which starts out as zeros.
  ///
  /// @param seen for [#ONE], as many words again, which gather the bits set in any source so far
  void fold(Slice source, boolean isFirst, boolean isLast, long result, long seen, int length) {
    boolean gathers = (singlesOutFirst() && !isFirst) || (this == AND && isLast);
    BitOperation step = gathers ? OR : this;
    for (int i = 0; i < length; i += Long.BYTES) {
      long word = Bits.wordAt(source, i);
      long sofar = Memory.getLong(result + i);
      Memory.putLong(
          result + i,
          switch (step) {
            case AND, ANDOR -> sofar & word;
            case OR -> sofar | word;
            case XOR -> sofar ^ word;
            case NOT -> ~word;
            case DIFF -> word & ~sofar;
            case DIFF1 -> sofar & ~word;
            case ONE -> (sofar & ~word) | newBits(word, seen + i);
          });
    }
  }

  private boolean singlesOutFirst() {
    return this == DIFF || this == DIFF1 || this == ANDOR;
  }

  private static long newBits(long word, long seenAddress) {
    long seen = Memory.getLong(seenAddress);
    Memory.putLong(seenAddress, seen | word);
    return word & ~seen;
  }
}
