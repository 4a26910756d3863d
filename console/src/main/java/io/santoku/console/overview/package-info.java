/// The figures that the console charts.
@NullMarked
package io.santoku.console.overview;

import org.jspecify.annotations.NullMarked;
