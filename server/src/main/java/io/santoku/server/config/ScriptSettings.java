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
          .applied("Milliseconds of a script after which others are told BUSY; 0 is never");
  public static final Setting<Long> LUA_MEMORY_LIMIT =
      declare("lua-memory-limit", memory(1 << 20), "1gb")
          .applied("Most memory for a Lua interpreter");

  public static final List<Setting<?>> ALL = List.of(BUSY_REPLY_THRESHOLD, LUA_MEMORY_LIMIT);

  private ScriptSettings() {}
}
