/// The commands on places.
@NullMarked
package io.santoku.redis.geo;

import org.jspecify.annotations.NullMarked;
