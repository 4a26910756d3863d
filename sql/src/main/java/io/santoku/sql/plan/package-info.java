/// The operators of a query, and the planner that chooses how its tables are read.
@NullMarked
package io.santoku.sql.plan;

import org.jspecify.annotations.NullMarked;
