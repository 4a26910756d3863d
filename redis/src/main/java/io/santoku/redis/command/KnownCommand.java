package io.santoku.redis.command;

import java.util.Set;

/// A command as a [CommandTable] holds it, with what is asked about it on every request.
///
/// @param id its place among the table's commands, from zero
/// @param isBrief whether it takes about a microsecond if its arguments and reply are short
/// @param isReplicated whether a replica would have to hear of it, so that a pause of writes holds
///   it back
/// @param isForSubscribers whether a subscriber may send it in RESP2
/// @param isForbidden whether every client is refused it
public record KnownCommand(
    Command command,
    int id,
    boolean isBrief,
    boolean isReplicated,
    boolean isForSubscribers,
    boolean isForbidden) {

  /// Redis calls them fast, but they may copy a value, trim a stream or reach many clients.
  private static final Set<String> FAST_BUT_UNBOUNDED =
      Set.of("append", "xadd", "publish", "spublish");

  private static final Set<String> REPLICATED_WITHOUT_WRITING =
      Set.of("publish", "spublish", "pfcount");

  private static final Set<String> FOR_SUBSCRIBERS =
      Set.of(
          "subscribe",
          "psubscribe",
          "ssubscribe",
          "unsubscribe",
          "punsubscribe",
          "sunsubscribe",
          "ping",
          "quit",
          "reset");

  static KnownCommand of(Command command, int id) {
    String name = command.name();
    boolean isFast = command.has(Flag.FAST) || name.equals("set");
    return new KnownCommand(
        command,
        id,
        isFast && !command.has(Flag.BLOCKING) && !FAST_BUT_UNBOUNDED.contains(name),
        command.writes() || REPLICATED_WITHOUT_WRITING.contains(name),
        FOR_SUBSCRIBERS.contains(name),
        name.equals("debug"));
  }
}
