/// What SQL's requests and `box.execute` share: sessions, parameters and the form of results.
@NullMarked
package io.santoku.tarantool.sql;

import org.jspecify.annotations.NullMarked;
