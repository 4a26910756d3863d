/// Clients that wait for a key to have something for them.
@NullMarked
package io.santoku.redis.blocking;

import org.jspecify.annotations.NullMarked;
