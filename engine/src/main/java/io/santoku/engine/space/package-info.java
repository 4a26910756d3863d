/// Spaces of tuples, their indexes, and the schema that describes them.
@NullMarked
package io.santoku.engine.space;

import org.jspecify.annotations.NullMarked;
