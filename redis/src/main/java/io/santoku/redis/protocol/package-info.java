/// RESP: requests parsed in place, and replies written straight to the send buffer.
@NullMarked
package io.santoku.redis.protocol;

import org.jspecify.annotations.NullMarked;
