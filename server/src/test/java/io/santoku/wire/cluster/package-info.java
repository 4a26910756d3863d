/// Sharded clusters, with servers in this JVM.
package io.santoku.wire.cluster;
