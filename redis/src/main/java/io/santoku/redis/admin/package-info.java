/// The commands about connections and the server itself.
@NullMarked
package io.santoku.redis.admin;

import org.jspecify.annotations.NullMarked;
