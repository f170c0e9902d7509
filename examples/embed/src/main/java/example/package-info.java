/** An application that runs a query through Tapscope's Java API. */
@NullMarked
package example;

import org.jspecify.annotations.NullMarked;
