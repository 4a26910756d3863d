/// The subcommands of the executable, which work on data directories instead of serving one.
@NullMarked
package io.santoku.server.tool;

import org.jspecify.annotations.NullMarked;
