/// Data that comes from Redis: its RDB and AOF files, and the stream that it sends to a replica.
@NullMarked
package io.santoku.redis.inbound;

import org.jspecify.annotations.NullMarked;
