package io.santoku.sql.run;

/// What the ACL lets a user do with tables. Immutable.
public interface Clearance {
  /// As `ACL` has it: a char for each byte.
  String userName();

  boolean isUnrestricted();

  /// Whether it may write at all, whatever it has been granted.
  boolean mayWrite();

  /// Whether it may read, or else write, every key that starts so.
  boolean covers(byte[] prefix, boolean writes);
}
