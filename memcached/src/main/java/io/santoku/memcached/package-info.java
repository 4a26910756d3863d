/// The door for Memcached's clients: the path of a request, whatever its protocol.
@NullMarked
package io.santoku.memcached;

import org.jspecify.annotations.NullMarked;
