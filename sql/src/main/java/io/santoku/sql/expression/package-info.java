/// Expressions that are ready to evaluate, and the streams of rows that they draw on.
@NullMarked
package io.santoku.sql.expression;

import org.jspecify.annotations.NullMarked;
