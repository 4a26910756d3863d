/// Spaces, their indexes, and SQL.
@NullMarked
package io.santoku.console.sql;

import org.jspecify.annotations.NullMarked;
