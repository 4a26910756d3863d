/// Turns PEM files and OpenSSL's names for things into the JDK's TLS engines. None of it is loaded
/// unless TLS is on.
@NullMarked
package io.santoku.network.tls;

import org.jspecify.annotations.NullMarked;
