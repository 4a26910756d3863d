/// The public API: a server inside your own JVM. No other package is public API.
@NullMarked
package io.santoku;

import org.jspecify.annotations.NullMarked;
