package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.Setting.declare;

import java.util.List;

/// The settings that limit scripts.
public final class ScriptSettings {
  public static final Setting<Long> BUSY_REPLY_THRESHOLD =
      declare("busy-reply-threshold", longInteger(0, Long.MAX_VALUE), "5000")
          .alias("lua-time-limit")
          .applied(
              "Milliseconds of one script after which other clients are told BUSY; 0 is never");
  public static final Setting<Long> LUA_MEMORY_LIMIT =
      declare("lua-memory-limit", memory(1 << 20), "1gb")
          .applied(
              "Most memory for each of: the interpreter of scripts, that of functions, that"
                  + " of the application, the cached scripts' text, and functions' names and"
                  + " descriptions. Santoku's own");

  public static final List<Setting<?>> ALL = List.of(BUSY_REPLY_THRESHOLD, LUA_MEMORY_LIMIT);

  private ScriptSettings() {}
}
