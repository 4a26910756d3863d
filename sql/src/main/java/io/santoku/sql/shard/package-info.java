/// Which shards of a cluster a statement needs, and so how it is run or why it is refused.
@NullMarked
package io.santoku.sql.shard;

import org.jspecify.annotations.NullMarked;
