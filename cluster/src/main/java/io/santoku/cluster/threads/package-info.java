/// Makes SOFAJRaft's groups share threads. Start at [io.santoku.cluster.threads.GroupNode].
@NullMarked
package io.santoku.cluster.threads;

import org.jspecify.annotations.NullMarked;
