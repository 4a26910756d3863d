/// Browsing and editing keys.
@NullMarked
package io.santoku.console.keys;

import org.jspecify.annotations.NullMarked;
