/// The commands on streams.
@NullMarked
package io.santoku.redis.stream;

import org.jspecify.annotations.NullMarked;
