package io.santoku.tarantool;

import io.santoku.engine.space.Catalog;
import io.santoku.network.Network;
import io.santoku.sql.run.SqlService;
import io.santoku.tarantool.access.Privileges;
import io.santoku.tarantool.app.Procedures;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/// What all the door's connections share.
///
/// @param shards null unless it is the door to a cluster's home store
record Services(
    Catalog catalog,
    Privileges privileges,
    Procedures procedures,
    SqlService sql,
    Network network,
    IntSupplier maxPacketBytes,
    @Nullable ShardGateway shards) {}
