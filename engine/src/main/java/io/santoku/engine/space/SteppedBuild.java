package io.santoku.engine.space;

import org.jspecify.annotations.Nullable;

/// A change of the schema that is prepared in steps, each in a dynamic transaction of its own.
/// Whatever happens, [#close] it.
public sealed interface SteppedBuild permits IndexBuild, KeyTableBuild {
  /// For the change that has just been [deferred][Spaces#deferLongConversions], if any. Once it is
  /// complete, repeat the write that was refused.
  static @Nullable SteppedBuild beginDeferred(Spaces spaces) {
    SteppedBuild table = KeyTableBuild.beginDeferred(spaces);
    return table == null ? IndexBuild.beginDeferred(spaces) : table;
  }

  /// Returns whether there is more to do. Throws if the data does not fit.
  boolean step(Spaces spaces);

  /// Frees whatever has not been adopted. Neither this nor the adoption may be undone afterwards.
  void close(Spaces spaces);
}
