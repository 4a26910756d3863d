package io.santoku.sql.plan;

import org.jspecify.annotations.Nullable;

/// One conjunct of `WHERE` or `ON`.
///
/// @param outerInput the table whose `LEFT JOIN` it belongs to, if any
public record Condition(Bound test, @Nullable Input outerInput) {}
