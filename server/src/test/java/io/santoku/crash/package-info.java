/// Kills the real process under load, and checks what it knows when it is back.
package io.santoku.crash;
