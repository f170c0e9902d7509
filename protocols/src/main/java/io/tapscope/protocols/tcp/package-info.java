/** Reassembly of TCP, for the decoders that read a connection's bytes. */
@NullMarked
package io.tapscope.protocols.tcp;

import org.jspecify.annotations.NullMarked;
