package io.santoku.sql.ast;

import java.util.List;

/// @param parameters the name of each by its number, with its sign: `?`, `:name`, `$1`
public record Parsed(Statement statement, List<String> parameters) {}
