/** Protocols with a start line and headers: HTTP, RTSP and SIP, and the media that those set up. */
@NullMarked
package io.tapscope.protocols.text;

import org.jspecify.annotations.NullMarked;
