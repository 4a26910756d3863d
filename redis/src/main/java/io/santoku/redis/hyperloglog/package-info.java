/// Estimates of how many distinct elements there are, kept in strings in Redis's own format.
@NullMarked
package io.santoku.redis.hyperloglog;

import org.jspecify.annotations.NullMarked;
