/// The map of a replica set or a cluster, and steering it.
@NullMarked
package io.santoku.console.members;

import org.jspecify.annotations.NullMarked;
