/// The commands that work on keys and values.
@NullMarked
package io.santoku.redis.data;

import org.jspecify.annotations.NullMarked;
