/// Which shard of a cluster a key belongs to.
@NullMarked
package io.santoku.engine.shard;

import org.jspecify.annotations.NullMarked;
