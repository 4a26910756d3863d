package io.santoku.engine.space;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// A reusable copy of a key, in the [pieces][KeyHints] in which its tree has it. A walk notes every
/// key that it passes, and seldom needs one put together.
final class HeldKey {
  private long number;
  private byte[] model = ByteTree.NOTHING;
  private byte[] rest = ByteTree.NOTHING;
  private int restLength;

  void set(long number, Slice rest, byte[] model) {
    setStart(number, rest.length(), model);
    if (restLength > 0) {
      Memory.copy(rest.address(), this.rest, restLength);
    }
  }

  void set(byte[] key) {
    long hint = KeyHints.numberOf(key, ByteTree.NOTHING);
    setStart(hint, key.length - KeyHints.lengthOf(hint), ByteTree.NOTHING);
    System.arraycopy(key, key.length - restLength, rest, 0, restLength);
  }

  byte[] key() {
    byte[] key = KeyHints.startOfKey(number, restLength, model);
    System.arraycopy(rest, 0, key, key.length - restLength, restLength);
    return key;
  }

  private void setStart(long number, int restLength, byte[] model) {
    this.number = number;
    this.model = model;
    this.restLength = restLength;
    if (rest.length < restLength) {
      rest = new byte[Math.max(restLength, 2 * rest.length)];
    }
  }
}
