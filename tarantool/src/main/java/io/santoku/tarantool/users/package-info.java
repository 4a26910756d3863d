/// `box.schema.user` and `box.schema.role`.
@NullMarked
package io.santoku.tarantool.users;

import org.jspecify.annotations.NullMarked;
