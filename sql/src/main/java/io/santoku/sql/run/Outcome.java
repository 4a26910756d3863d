package io.santoku.sql.run;

import io.santoku.engine.tuple.BoxException;
import org.jspecify.annotations.Nullable;

/// How a statement ended on another thread.
///
/// @param position of the journal: what must be safe before the client is told
public record Outcome(@Nullable BoxException error, long position) {}
