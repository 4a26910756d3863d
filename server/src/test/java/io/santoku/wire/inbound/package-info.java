/// Data that comes from Redis, as files or over a link.
package io.santoku.wire.inbound;
