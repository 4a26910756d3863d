package io.santoku.redis.command;

import io.santoku.engine.memory.Memory;
import io.santoku.redis.protocol.Request;
import org.jspecify.annotations.Nullable;

/// One thread's way into a [CommandTable]. It remembers the last name, which a pipeline often
/// repeats.
public final class CommandFinder {
  private static final int FORGOTTEN = -1;

  private final CommandTable table;
  private long lastName;
  private int lastLength = FORGOTTEN;
  private @Nullable KnownCommand last;

  public CommandFinder(CommandTable table) {
    this.table = table;
  }

  /// As [CommandTable#resolve].
  public @Nullable KnownCommand resolve(Request request) {
    int length = request.length(0);
    long name = Memory.getWord(request.address(0), length);
    if (length != lastLength || name != lastName) {
      last = table.resolve(request);
      lastName = name;
      lastLength = length <= Long.BYTES && last != null && last.standsAlone() ? length : FORGOTTEN;
    }
    return last;
  }
}
