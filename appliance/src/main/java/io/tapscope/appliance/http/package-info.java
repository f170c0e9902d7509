/** The server's commands over HTTP, as {@code openapi.yaml} describes them. */
@NullMarked
package io.tapscope.appliance.http;

import org.jspecify.annotations.NullMarked;
