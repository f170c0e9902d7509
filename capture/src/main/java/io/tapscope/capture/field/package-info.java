/** The table of packet fields, and batches of packets whose fields load as shared columns. */
@NullMarked
package io.tapscope.capture.field;

import org.jspecify.annotations.NullMarked;
