/// MessagePack tuples as values: reading, writing, checking and updating them.
@NullMarked
package io.santoku.engine.tuple;

import org.jspecify.annotations.NullMarked;
