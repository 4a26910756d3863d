package io.santoku.server;

import io.santoku.console.host.Members;

/// Shows the console a replica set or a cluster.
record ServerMembers(ServerParts server) implements Members {}
