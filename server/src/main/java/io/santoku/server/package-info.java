/// The executable server: its command line, its log, and the wiring of the other modules.
@NullMarked
package io.santoku.server;

import org.jspecify.annotations.NullMarked;
