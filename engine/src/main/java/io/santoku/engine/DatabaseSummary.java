package io.santoku.engine;

/// Recent figures of one database, read without locks.
public record DatabaseSummary(
    long keys, long keysWithDeadline, long averageTimeToLiveMillis, long usedBytes) {}
