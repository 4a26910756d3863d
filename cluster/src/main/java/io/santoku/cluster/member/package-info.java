/// Who belongs to a replica set: forming one, changing it, and what its nodes know of each other.
@NullMarked
package io.santoku.cluster.member;

import org.jspecify.annotations.NullMarked;
