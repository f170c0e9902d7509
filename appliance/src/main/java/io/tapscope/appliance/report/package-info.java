/** Statistics and lists, as JSON for programs and as text for people. */
@NullMarked
package io.tapscope.appliance.report;

import org.jspecify.annotations.NullMarked;
