/// Off-heap memory: raw access, pages from the system, and the allocator.
@NullMarked
package io.santoku.engine.memory;

import org.jspecify.annotations.NullMarked;
