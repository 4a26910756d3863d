package io.santoku.server;

import io.santoku.engine.durability.Persistence;
import io.santoku.memcached.MemcachedDoor;
import io.santoku.network.Network;
import io.santoku.redis.RedisDoor;
import io.santoku.server.config.Settings;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// What the console and [Rewinder] are given of a [Server].
///
/// @param set null unless it is a member of a replica set or a cluster
/// @param awaitsApplication whether its Tarantool application has yet to start
record ServerParts(
    Settings settings,
    Network network,
    Persistence persistence,
    boolean hasDirectory,
    RedisDoor redis,
    MemcachedDoor memcached,
    @Nullable SetService set,
    @Nullable ClusterService cluster,
    BooleanSupplier awaitsApplication) {}
