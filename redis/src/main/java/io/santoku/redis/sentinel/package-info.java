/// Redis Sentinel's protocol, by which clients find a replica set's leader. Start at
/// [io.santoku.redis.sentinel.SentinelDoor].
@NullMarked
package io.santoku.redis.sentinel;

import org.jspecify.annotations.NullMarked;
