/// What is remembered about the commands that have run.
@NullMarked
package io.santoku.redis.stats;

import org.jspecify.annotations.NullMarked;
