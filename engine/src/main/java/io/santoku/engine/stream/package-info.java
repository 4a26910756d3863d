/// Streams and their consumer groups, kept as the items of one ordered collection.
///
/// Start at `StreamValue`; `Sections` says where everything lies. All classes here are reusable
/// handles for one thread, which allocate nothing on the heap once they are made.
@NullMarked
package io.santoku.engine.stream;

import org.jspecify.annotations.NullMarked;
