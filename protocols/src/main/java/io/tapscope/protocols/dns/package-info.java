/** The messages of DNS, and of the protocols that share its format. */
@NullMarked
package io.tapscope.protocols.dns;

import org.jspecify.annotations.NullMarked;
