package io.santoku.redis.command;

/// What a command's declaration says beyond its [Flag]s, and clients are not shown.
public enum Trait {
  /// It takes about a microsecond if its arguments and reply are short, although not flagged fast.
  BRIEF,
  /// It is flagged fast, but may copy a value, trim a stream or reach many clients.
  SOMETIMES_LONG,
  /// A replica would have to hear of it, although it is not flagged as a write.
  REPLICATED,
  /// It may write to a database other than the client's, or make later commands do so.
  OTHER_DATABASES,

  /// It uses no data, although it takes locks and is refused while the data is loading.
  NO_DATA,
  /// A subscriber may send it in RESP2.
  FOR_SUBSCRIBERS,
  /// Every client is refused it.
  FORBIDDEN
}
