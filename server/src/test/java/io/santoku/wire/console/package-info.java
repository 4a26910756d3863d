/// The HTTP port, as scripts and browsers see it.
package io.santoku.wire.console;
