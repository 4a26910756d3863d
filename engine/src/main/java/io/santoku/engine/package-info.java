/// Stores, and the transactions that read and change them.
@NullMarked
package io.santoku.engine;

import org.jspecify.annotations.NullMarked;
