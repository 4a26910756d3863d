/// Settings: their declarations, one server's values, and the ways to give them.
///
/// Values travel as *byte text*, in which each char stands for one byte, because a password may
/// hold any bytes and `CONFIG` must return them unchanged. No message built here repeats a value
/// other than a path: after a typo, any word could be a password.
@NullMarked
package io.santoku.server.config;

import org.jspecify.annotations.NullMarked;
