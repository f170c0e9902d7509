/** The entry point of the command line. */
@NullMarked
package io.tapscope.appliance;

import org.jspecify.annotations.NullMarked;
