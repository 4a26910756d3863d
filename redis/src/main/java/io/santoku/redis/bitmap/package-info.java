/// Strings as arrays of bits. Bit zero is the highest bit of the first byte.
@NullMarked
package io.santoku.redis.bitmap;

import org.jspecify.annotations.NullMarked;
