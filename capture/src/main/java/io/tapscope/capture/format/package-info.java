/** The pcap and pcapng formats, read in place. */
@NullMarked
package io.tapscope.capture.format;

import org.jspecify.annotations.NullMarked;
