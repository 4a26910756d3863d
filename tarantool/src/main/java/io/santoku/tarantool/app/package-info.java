/// The application server: one Lua state, its fibers and its modules.
@NullMarked
package io.santoku.tarantool.app;

import org.jspecify.annotations.NullMarked;
