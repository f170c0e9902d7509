/** Work that the low-level nodes of many queries do once: a prefilter, and aggregation by slice and fragment. */
@NullMarked
package io.tapscope.lowlevel.shared;

import org.jspecify.annotations.NullMarked;
