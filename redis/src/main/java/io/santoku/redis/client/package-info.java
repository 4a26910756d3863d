/// The client's side of RESP, for the parts of Santoku that ask a server.
@NullMarked
package io.santoku.redis.client;

import org.jspecify.annotations.NullMarked;
