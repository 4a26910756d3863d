/// The commands on strings.
@NullMarked
package io.santoku.redis.string;

import org.jspecify.annotations.NullMarked;
