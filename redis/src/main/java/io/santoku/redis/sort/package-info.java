/// Sorting the elements of a list, a set or a sorted set.
@NullMarked
package io.santoku.redis.sort;

import org.jspecify.annotations.NullMarked;
