package io.santoku.redis.rdb;

import io.santoku.engine.memory.Slice;

/// The plainest container: a count of items, and then their strings.
final class CountedStrings implements Elements {
  private RdbInput input = new RdbInput();
  private long left;

  CountedStrings open(RdbInput input, int stringsPerItem) {
    this.input = input;
    left = input.count() * stringsPerItem;
    return this;
  }

  @Override
  public boolean hasNext() {
    return left > 0;
  }

  @Override
  public Slice next(StringSlot slot) {
    left--;
    return input.string(slot);
  }
}
