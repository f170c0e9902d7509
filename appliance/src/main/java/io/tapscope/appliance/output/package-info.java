/** Rows as a table, as CSV or as JSON lines, formatted without allocating. */
@NullMarked
package io.tapscope.appliance.output;

import org.jspecify.annotations.NullMarked;
