/** What removes packets before any query sees them: pcap filters and de-duplication. */
@NullMarked
package io.tapscope.capture.filter;

import org.jspecify.annotations.NullMarked;
