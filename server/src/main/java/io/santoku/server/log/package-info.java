/// The executable's log of messages.
@NullMarked
package io.santoku.server.log;

import org.jspecify.annotations.NullMarked;
