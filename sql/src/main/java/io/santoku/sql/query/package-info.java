/// Resolves the names in a query, and turns it into operators.
@NullMarked
package io.santoku.sql.query;

import org.jspecify.annotations.NullMarked;
