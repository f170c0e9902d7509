/** Reassembly of IP datagrams, and two-way flow records. */
@NullMarked
package io.tapscope.protocols.ip;

import org.jspecify.annotations.NullMarked;
