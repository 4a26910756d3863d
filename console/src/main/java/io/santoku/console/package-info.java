/// The HTTP port: the web console, its API, and monitoring.
@NullMarked
package io.santoku.console;

import org.jspecify.annotations.NullMarked;
