/// The text protocol and its meta commands, which may be mixed on one connection.
@NullMarked
package io.santoku.memcached.text;

import org.jspecify.annotations.NullMarked;
