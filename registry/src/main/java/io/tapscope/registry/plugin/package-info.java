/** What a plug-in implements to add functions, aggregates and operators to GSQL. */
@NullMarked
package io.tapscope.registry.plugin;

import org.jspecify.annotations.NullMarked;
