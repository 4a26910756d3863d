/// LuaJIT's C API, and a sandbox for clients' code.
@NullMarked
package io.santoku.lua;

import org.jspecify.annotations.NullMarked;
