/** Rows that arrive as text: CSV and JSON lines, for feeds and tables. */
@NullMarked
package io.tapscope.capture.feed;

import org.jspecify.annotations.NullMarked;
