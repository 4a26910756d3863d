/// Forming, changing and handing over replica sets, with servers in this JVM.
package io.santoku.wire.members;
