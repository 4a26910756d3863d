/// The command line.
@NullMarked
package io.santoku.console.terminal;

import org.jspecify.annotations.NullMarked;
