package io.santoku.redis.command;

import io.santoku.redis.protocol.Request;

/// A command as a [CommandTable] holds it, with what is asked about it on every request.
///
/// @param id its place among the table's commands, from zero
/// @param standsAlone whether its name alone picks it: it is no subcommand, and has none
/// @param isRoutine whether it only reads or writes the keys that it names, and so changes nothing
///   that the next command's admission depends on
/// @param isBrief whether it takes about a microsecond if its arguments and reply are short
/// @param isReplicated whether a replica would have to hear of it, so that a pause of writes holds
///   it back
/// @param isForSubscribers whether a subscriber may send it in RESP2
/// @param isForbidden whether every client is refused it
public record KnownCommand(
    Command command,
    int id,
    boolean standsAlone,
    boolean isRoutine,
    boolean isBrief,
    boolean isReplicated,
    boolean isForSubscribers,
    boolean isForbidden) {

  /// As [#isReplicated()], for one request of the right arity.
  public boolean isReplicated(ServerState server, Request request) {
    return isReplicated && !command.isHarmless(server, request);
  }

  static KnownCommand of(Command command, int id, boolean standsAlone) {
    boolean isFast = command.has(Flag.FAST) && !command.has(Flag.BLOCKING);
    return new KnownCommand(
        command,
        id,
        standsAlone,
        command.locking() == Locking.KEYS
            && (command.writes() || command.has(Flag.READONLY))
            && !command.isImmediate()
            && !command.is(Trait.FORBIDDEN),
        (isFast && !command.is(Trait.SOMETIMES_LONG)) || command.is(Trait.BRIEF),
        command.writes() || command.is(Trait.REPLICATED),
        command.is(Trait.FOR_SUBSCRIBERS),
        command.is(Trait.FORBIDDEN));
  }
}
