/// The commands on lists.
@NullMarked
package io.santoku.redis.list;

import org.jspecify.annotations.NullMarked;
