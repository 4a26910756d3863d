/// The client's side of IPROTO, and the copying of a Tarantool's spaces that it serves.
@NullMarked
package io.santoku.tarantool.client;

import org.jspecify.annotations.NullMarked;
