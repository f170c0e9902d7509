/** What taps and a cluster say to each other, and its byte form. */
@NullMarked
package io.tapscope.registry.cluster;

import org.jspecify.annotations.NullMarked;
