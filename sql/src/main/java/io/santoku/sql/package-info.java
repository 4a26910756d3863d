/// SQL in Tarantool's dialect, over spaces. Start at [io.santoku.sql.Sql].
@NullMarked
package io.santoku.sql;

import org.jspecify.annotations.NullMarked;
