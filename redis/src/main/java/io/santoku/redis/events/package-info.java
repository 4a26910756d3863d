/// Keyspace notifications: changes to keys, published as messages.
@NullMarked
package io.santoku.redis.events;

import org.jspecify.annotations.NullMarked;
