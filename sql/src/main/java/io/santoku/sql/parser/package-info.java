/// Turns the text of SQL into syntax trees.
@NullMarked
package io.santoku.sql.parser;

import org.jspecify.annotations.NullMarked;
