/// Sends the same requests to Santoku and to a real Redis, and compares what comes back.
///
/// To cover more commands, write a `CommandFamily` and name it in `Families`.
package io.santoku.wire.differential;
