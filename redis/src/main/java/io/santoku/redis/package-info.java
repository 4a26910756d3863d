/// The Redis door: what the server needs to open it, and what it needs from the server.
@NullMarked
package io.santoku.redis;

import org.jspecify.annotations.NullMarked;
