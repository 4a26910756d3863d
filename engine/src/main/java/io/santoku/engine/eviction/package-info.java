/// Memory limits, and how records note their use so that the coldest can be evicted.
@NullMarked
package io.santoku.engine.eviction;

import org.jspecify.annotations.NullMarked;
