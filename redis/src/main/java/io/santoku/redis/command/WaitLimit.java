package io.santoku.redis.command;

import io.santoku.redis.protocol.Request;
import java.util.function.ToIntFunction;

/// Where a blocking command has its timeout.
///
/// @param finder gives the argument's index, or zero for a request that does not block
/// @param isInSeconds or else in milliseconds
public record WaitLimit(ToIntFunction<Request> finder, boolean isInSeconds) {}
