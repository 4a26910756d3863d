/// Client-side caching: telling clients when keys that they may hold have changed.
@NullMarked
package io.santoku.redis.tracking;

import org.jspecify.annotations.NullMarked;
