/// What a door knows of a cluster: who has each shard, and the ways to reach it.
@NullMarked
package io.santoku.network.routing;

import org.jspecify.annotations.NullMarked;
