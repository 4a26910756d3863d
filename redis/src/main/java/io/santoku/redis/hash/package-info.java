/// The commands on hashes.
@NullMarked
package io.santoku.redis.hash;

import org.jspecify.annotations.NullMarked;
