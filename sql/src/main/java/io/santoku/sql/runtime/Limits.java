package io.santoku.sql.runtime;

/// What a statement may take.
///
/// @param timeMillis zero for no limit
/// @param memoryBytes of the heap, for all running statements together
public record Limits(long timeMillis, long memoryBytes) {}
