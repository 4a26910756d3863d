/// Decides which thread runs a statement and under which locks, for every door.
@NullMarked
package io.santoku.sql.run;

import org.jspecify.annotations.NullMarked;
