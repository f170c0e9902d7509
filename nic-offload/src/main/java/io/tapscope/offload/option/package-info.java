/** What users choose about offload, and what they are told of it. */
@NullMarked
package io.tapscope.offload.option;

import org.jspecify.annotations.NullMarked;
