/** The hellos of TLS, over TCP and in QUIC. */
@NullMarked
package io.tapscope.protocols.tls;

import org.jspecify.annotations.NullMarked;
