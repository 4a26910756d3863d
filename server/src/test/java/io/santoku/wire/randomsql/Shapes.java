package io.santoku.wire.randomsql;

/// Which statements a script may have.
public enum Shapes {
  ALL,

  /// Without those that Tarantool 2.6 gets wrong. Each use of [Choices#sparesTarantool] says how.
  RIGHT_IN_TARANTOOL
}
