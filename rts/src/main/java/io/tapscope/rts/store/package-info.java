/** What a server keeps on disk: its queries, and a journal of the rows of each. */
@NullMarked
package io.tapscope.rts.store;

import org.jspecify.annotations.NullMarked;
