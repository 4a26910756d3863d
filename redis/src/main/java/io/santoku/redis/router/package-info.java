/// Has a cluster's shards run a client's commands, wherever they are led, and merges the replies.
@NullMarked
package io.santoku.redis.router;

import org.jspecify.annotations.NullMarked;
