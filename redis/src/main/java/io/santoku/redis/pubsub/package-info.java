/// Who listens to what, and getting messages to them.
@NullMarked
package io.santoku.redis.pubsub;

import org.jspecify.annotations.NullMarked;
