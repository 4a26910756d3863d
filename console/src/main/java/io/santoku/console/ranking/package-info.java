/// The biggest and the hottest keys.
@NullMarked
package io.santoku.console.ranking;

import org.jspecify.annotations.NullMarked;
