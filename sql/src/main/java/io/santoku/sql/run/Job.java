package io.santoku.sql.run;

import org.jspecify.annotations.Nullable;

/// A statement that is left to a SQL thread. Until that ends, its client sends nothing else and
/// leaves the results alone.
///
/// @param parameters null if it is only to be compiled, and its results only begun
public record Job(
    Requester requester, String text, @Nullable Parameters parameters, Results results) {}
