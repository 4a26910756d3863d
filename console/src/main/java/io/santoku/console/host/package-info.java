/// What the console needs of the server that it runs in.
@NullMarked
package io.santoku.console.host;

import org.jspecify.annotations.NullMarked;
