/// Statements that define tables, indexes, views and triggers, by writing to the system spaces.
@NullMarked
package io.santoku.sql.ddl;

import org.jspecify.annotations.NullMarked;
