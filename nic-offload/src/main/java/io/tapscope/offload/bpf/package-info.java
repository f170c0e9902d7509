/** The eBPF instruction set of RFC 9669, as far as the generator uses it: an assembler and an interpreter. */
@NullMarked
package io.tapscope.offload.bpf;

import org.jspecify.annotations.NullMarked;
