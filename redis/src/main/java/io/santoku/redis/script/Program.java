package io.santoku.redis.script;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What `EVAL` or `FCALL` runs.
///
/// @param name a script's digest, or a function's name
/// @param flags null for a script that has declared none, which is judged by what it does
/// @param function the compiled function, as its [LuaRuntime] keeps it
record Program(String name, Source source, @Nullable Set<ScriptFlag> flags, int function) {
  boolean has(ScriptFlag flag) {
    return flags != null && flags.contains(flag);
  }
}
