/** The commands, their options, and what they tell the user. */
@NullMarked
package io.tapscope.appliance.cli;

import org.jspecify.annotations.NullMarked;
