/// The Tarantool door, as its clients see it.
package io.santoku.wire.tarantool;
