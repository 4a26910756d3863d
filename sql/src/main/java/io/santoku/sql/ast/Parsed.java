package io.santoku.sql.ast;

import java.util.List;

/// A statement and its parameters.
///
/// @param parameters the name of each by its number, with its sign: `?`, `:name`, `$1`
public record Parsed(Statement statement, List<String> parameters) {}
