/// The figures that `stats` reports.
@NullMarked
package io.santoku.memcached.stats;

import org.jspecify.annotations.NullMarked;
