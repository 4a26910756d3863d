package io.santoku.engine.space;

import io.santoku.engine.tuple.Messages;

/// The keys of an index that lie between two bounds.
///
/// A bound is a MessagePack array of the key's first parts, and stands for every key that starts
/// so. An empty array is no bound. Nil is the lowest value, whether or not the part is nullable;
/// any other value must suit its part's type.
@SuppressWarnings("ArrayRecordComponent") // They are never compared.
public record KeyRange(byte[] low, boolean includesLow, byte[] high, boolean includesHigh) {
  public static final KeyRange ALL = startingWith(Messages.tuple());

  public static KeyRange startingWith(byte[] parts) {
    return new KeyRange(parts, true, parts, true);
  }
}
