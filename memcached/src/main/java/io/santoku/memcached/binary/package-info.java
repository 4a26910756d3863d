/// The binary protocol.
@NullMarked
package io.santoku.memcached.binary;

import org.jspecify.annotations.NullMarked;
