/// The write-ahead log, snapshots and recovery.
@NullMarked
package io.santoku.engine.durability;

import org.jspecify.annotations.NullMarked;
