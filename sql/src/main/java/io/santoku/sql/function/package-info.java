/// The built-in functions.
@NullMarked
package io.santoku.sql.function;

import org.jspecify.annotations.NullMarked;
