/// Who a Tarantool client is, and what it may do. `_user` and `_priv` hold both.
@NullMarked
package io.santoku.tarantool.access;

import org.jspecify.annotations.NullMarked;
