/** Runs the first part of low-level queries as one eBPF program, before packets reach the capture threads. */
@NullMarked
package io.tapscope.offload;

import org.jspecify.annotations.NullMarked;
