/// Values, and how they are compared, converted and combined.
@NullMarked
package io.santoku.sql.value;

import org.jspecify.annotations.NullMarked;
