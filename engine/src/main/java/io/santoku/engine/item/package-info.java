/// The items that collections are made of, and the structures that hold them.
@NullMarked
package io.santoku.engine.item;

import org.jspecify.annotations.NullMarked;
