/// Counters that cost the hot path a plain increment.
@NullMarked
package io.santoku.engine.stats;

import org.jspecify.annotations.NullMarked;
