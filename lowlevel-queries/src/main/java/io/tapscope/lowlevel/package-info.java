/** Nodes that read packets, with an instance on each capture thread. */
@NullMarked
package io.tapscope.lowlevel;

import org.jspecify.annotations.NullMarked;
