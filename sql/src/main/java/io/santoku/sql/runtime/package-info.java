/// What a running statement has: its session, its limits and its working memory.
@NullMarked
package io.santoku.sql.runtime;

import org.jspecify.annotations.NullMarked;
