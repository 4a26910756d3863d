/// Lua scripts and functions. They run on the thread for dynamic commands, which owns their state.
@NullMarked
package io.santoku.redis.script;

import org.jspecify.annotations.NullMarked;
