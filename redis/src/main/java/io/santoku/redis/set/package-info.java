/// The commands on sets.
@NullMarked
package io.santoku.redis.set;

import org.jspecify.annotations.NullMarked;
