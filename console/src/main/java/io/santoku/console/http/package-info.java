/// HTTP itself: connections, requests and responses, whatever they are about.
@NullMarked
package io.santoku.console.http;

import org.jspecify.annotations.NullMarked;
