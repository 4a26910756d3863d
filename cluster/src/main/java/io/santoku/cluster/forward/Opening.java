package io.santoku.cluster.forward;

import io.santoku.network.Endpoints;

/// All that it takes to open a [Passage].
///
/// @param client the ends of the client's own connection
@SuppressWarnings("ArrayRecordComponent") // Openings are never compared.
record Opening(String protocol, int shard, Endpoints client, byte[] introduction) {}
