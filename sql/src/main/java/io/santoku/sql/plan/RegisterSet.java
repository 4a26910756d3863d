package io.santoku.sql.plan;

import java.util.BitSet;
import java.util.function.BiConsumer;

/// The registers that something reads. Immutable.
public final class RegisterSet {
  public static final RegisterSet NONE = new RegisterSet(new BitSet());

  private final BitSet bits;

  private RegisterSet(BitSet bits) {
    this.bits = bits;
  }

  public static RegisterSet of(int first, int count) {
    var bits = new BitSet();
    bits.set(first, first + count);
    return new RegisterSet(bits);
  }

  public boolean isEmpty() {
    return bits.isEmpty();
  }

  public boolean contains(int register) {
    return bits.get(register);
  }

  public boolean overlaps(RegisterSet other) {
    return bits.intersects(other.bits);
  }

  public RegisterSet plus(RegisterSet other) {
    return isEmpty() ? other : other.isEmpty() ? this : changed(BitSet::or, other);
  }

  public RegisterSet minus(RegisterSet other) {
    return overlaps(other) ? changed(BitSet::andNot, other) : this;
  }

  public RegisterSet within(RegisterSet other) {
    return changed(BitSet::and, other);
  }

  public int[] toArray() {
    return bits.stream().toArray();
  }

  private RegisterSet changed(BiConsumer<BitSet, BitSet> change, RegisterSet other) {
    var copy = (BitSet) bits.clone();
    change.accept(copy, other.bits);
    return new RegisterSet(copy);
  }
}
