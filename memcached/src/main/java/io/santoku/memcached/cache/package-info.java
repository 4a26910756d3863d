/// What Memcached's commands do to the keyspace.
@NullMarked
package io.santoku.memcached.cache;

import org.jspecify.annotations.NullMarked;
