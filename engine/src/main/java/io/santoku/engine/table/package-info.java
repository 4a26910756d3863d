/// The hash table of one partition, and the records it points to.
@NullMarked
package io.santoku.engine.table;

import org.jspecify.annotations.NullMarked;
