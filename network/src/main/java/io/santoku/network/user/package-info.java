/// Who may use the server, and for what. Every door asks the same [Users], and gives their
/// permissions a meaning in its own protocol. In names and patterns each char stands for one byte.
@NullMarked
package io.santoku.network.user;

import org.jspecify.annotations.NullMarked;
