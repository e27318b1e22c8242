/** The workloads, their digest and their timing, shared by Weir and its peers. */
@NullMarked
package dev.weir.bench.common;

import org.jspecify.annotations.NullMarked;
