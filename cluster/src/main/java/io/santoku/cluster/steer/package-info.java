/// What the home's leader does for the whole cluster. Start at [io.santoku.cluster.steer.Driver].
@NullMarked
package io.santoku.cluster.steer;

import org.jspecify.annotations.NullMarked;
