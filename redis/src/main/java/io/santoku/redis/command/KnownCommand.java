package io.santoku.redis.command;

import io.santoku.redis.protocol.Request;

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

  /// As [#isReplicated()], for one request of the right arity.
  public boolean isReplicated(ServerState server, Request request) {
    return isReplicated && !command.isHarmless(server, request);
  }

  static KnownCommand of(Command command, int id) {
    boolean isFast = command.has(Flag.FAST) && !command.has(Flag.BLOCKING);
    return new KnownCommand(
        command,
        id,
        (isFast && !command.is(Trait.SOMETIMES_LONG)) || command.is(Trait.BRIEF),
        command.writes() || command.is(Trait.REPLICATED),
        command.is(Trait.FOR_SUBSCRIBERS),
        command.is(Trait.FORBIDDEN));
  }
}
