/** The streams above packets, written on the plug-in API that users get. */
@NullMarked
package io.tapscope.protocols;

import org.jspecify.annotations.NullMarked;
