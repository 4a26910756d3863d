/// The commands on serialized values.
@NullMarked
package io.santoku.redis.dump;

import org.jspecify.annotations.NullMarked;
