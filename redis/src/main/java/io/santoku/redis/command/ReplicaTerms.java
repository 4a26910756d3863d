package io.santoku.redis.command;

/// What a client has said with `REPLCONF`. It stays as it is once the client is fed.
public final class ReplicaTerms {
  /// Where it says that its own clients reach it. Empty for the address that it connects from.
  public String host = "";

  public int port;

  /// Whether it expects the replication id after `+CONTINUE`.
  public boolean followsIds;

  /// Whether it is a Valkey with field deadlines, which has a form of its own for them.
  public boolean readsValkeyForms;

  /// Whether it wants no writes after the snapshot.
  public boolean wantsOnlySnapshot;

  public boolean wantsKeys = true;
  public boolean wantsLibraries = true;

  /// Whether it has been granted `SYNC` or `PSYNC`.
  public volatile boolean isFed;
}
