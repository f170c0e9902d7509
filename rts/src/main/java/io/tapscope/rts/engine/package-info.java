/** The threads of a run or a server, and how queries join and leave them. */
@NullMarked
package io.tapscope.rts.engine;

import org.jspecify.annotations.NullMarked;
