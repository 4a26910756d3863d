/// Feeds replicas that speak Redis: a snapshot, and then every write as commands.
@NullMarked
package io.santoku.redis.feed;

import org.jspecify.annotations.NullMarked;
