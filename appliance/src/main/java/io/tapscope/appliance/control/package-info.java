/** The commands of a running server, and the socket that carries them. */
@NullMarked
package io.tapscope.appliance.control;

import org.jspecify.annotations.NullMarked;
