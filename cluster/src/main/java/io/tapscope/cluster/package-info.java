/** The {@code tapscope-cluster} program, which runs a query over many taps as a Flink job. */
@NullMarked
package io.tapscope.cluster;

import org.jspecify.annotations.NullMarked;
