/// The files of a data directory: their names, headers and checksummed frames.
@NullMarked
package io.santoku.engine.disk;

import org.jspecify.annotations.NullMarked;
