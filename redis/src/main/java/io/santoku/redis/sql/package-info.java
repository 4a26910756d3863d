/// The command `SQL`, and what scripts share with it: the way to the spaces.
@NullMarked
package io.santoku.redis.sql;

import org.jspecify.annotations.NullMarked;
