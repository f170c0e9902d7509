/** What runs a program: a simulated card, or the Linux kernel as a socket filter or at the XDP hook. */
@NullMarked
package io.tapscope.offload.device;

import org.jspecify.annotations.NullMarked;
