/// The door for IPROTO, Tarantool's binary protocol.
@NullMarked
package io.santoku.tarantool;

import org.jspecify.annotations.NullMarked;
