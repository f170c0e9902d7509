/** What decoders remember. All of it is bounded, and expires by the times of the packets. */
@NullMarked
package io.tapscope.protocols.state;

import org.jspecify.annotations.NullMarked;
