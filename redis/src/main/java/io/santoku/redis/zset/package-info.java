/// The commands on sorted sets.
@NullMarked
package io.santoku.redis.zset;

import org.jspecify.annotations.NullMarked;
