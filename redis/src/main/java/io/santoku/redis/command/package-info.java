/// How a command is declared, and what its handler can reach.
@NullMarked
package io.santoku.redis.command;

import org.jspecify.annotations.NullMarked;
