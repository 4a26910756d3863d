package io.santoku.network;

/// Whether a request may read this node's durable data.
public enum Freshness {
  /// The data has every write that was acknowledged before the request came, or need not have.
  CURRENT,
  /// The connection is parked until that is known. The request will be offered again.
  PENDING,
  /// No leader could tell, so the request must be refused.
  UNKNOWN;

  public static final String WHY_UNKNOWN =
      "this node cannot reach a leader with a majority, so its data may be stale";
}
