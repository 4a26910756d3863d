/// Partition locks, and the queue of transactions that may wait for them.
@NullMarked
package io.santoku.engine.lock;

import org.jspecify.annotations.NullMarked;
