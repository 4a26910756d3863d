/// Statements as they were written, with names in their canonical case.
@NullMarked
package io.santoku.sql.ast;

import org.jspecify.annotations.NullMarked;
