/** Side-by-side measurements of Tapscope and the tools that operators use today. */
@NullMarked
package io.tapscope.bench;

import org.jspecify.annotations.NullMarked;
