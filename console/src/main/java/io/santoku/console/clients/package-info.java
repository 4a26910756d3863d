/// Clients and the slow log.
@NullMarked
package io.santoku.console.clients;

import org.jspecify.annotations.NullMarked;
