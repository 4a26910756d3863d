package io.santoku.console.sql;

import org.jspecify.annotations.Nullable;

/// What came of one statement: an error, rows, a count of changes, or just success.
///
/// @param elapsedMillis null in a transaction, which is timed as a whole on its last statement
record SqlResult(
    String statement,
    @Nullable Double elapsedMillis,
    @Nullable String error,
    @Nullable SqlRows rows,
    @Nullable Long changedRows) {}
