/// Listeners, event loops and connections, for any protocol.
@NullMarked
package io.santoku.network;

import org.jspecify.annotations.NullMarked;
