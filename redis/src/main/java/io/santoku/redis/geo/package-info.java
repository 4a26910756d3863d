/// The commands on places. A place is a member of a sorted set whose score is a geohash.
///
/// Clients see the last digit of coordinates and distances, so the order of the floating-point
/// operations here is part of the behaviour.
@NullMarked
package io.santoku.redis.geo;

import org.jspecify.annotations.NullMarked;
