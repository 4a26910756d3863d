package io.santoku.server;

import io.santoku.console.host.Vitals;

/// What monitoring reads of a server.
record ServerVitals(ServerParts server) implements Vitals {}
