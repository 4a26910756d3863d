/// Checks that commands sent at the same time behave as if they ran one after another.
package io.santoku.wire.linearizability;
