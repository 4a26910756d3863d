package io.santoku.redis.command;

/// The arguments from `first` to `last`, every `step`, that are keys. A negative `last` counts from
/// the end.
public record KeyRange(int first, int last, int step, KeyUse use) {
  public int lastOf(int argumentCount) {
    return last < 0 ? argumentCount + last : last;
  }

  public int size(int argumentCount) {
    return (lastOf(argumentCount) - first) / step + 1;
  }
}
