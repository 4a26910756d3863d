/// The `box` API of Lua applications: Lua in this package's resources, over thin host functions.
@NullMarked
package io.santoku.tarantool.box;

import org.jspecify.annotations.NullMarked;
