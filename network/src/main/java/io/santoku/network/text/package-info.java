/// Patterns of text, which permissions and commands share.
@NullMarked
package io.santoku.network.text;

import org.jspecify.annotations.NullMarked;
